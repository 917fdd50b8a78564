package io.coxswain.http;

import io.coxswain.fixture.SampleJob;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import java.util.concurrent.atomic.AtomicInteger;

/** Builds jobs with labels and results for the tests of the page. */
final class PageJobs {
  /** The cache ignores a job unless its version is newer. */
  private static final AtomicInteger VERSION = new AtomicInteger();

  private PageJobs() {}

  /**
   * Returns a job in the namespace {@code ml} that has succeeded.
   *
   * @param labels JSON that is written with single quotes
   */
  static Job succeeded(String name, String labels, String result) {
    Job job =
        SampleJob.workers(1, "Never")
            .set("/metadata/labels", labels)
            .start()
            .kubelet("worker-0", pod -> pod.exit(0, "Completed", result))
            .job();
    return named(job, name, "uid-of-" + name);
  }

  static Job named(Job job, String name, String uid) {
    JobId id = new JobId(job.id().kind(), job.id().namespace(), name, uid);
    return new Job(
        id,
        VERSION.incrementAndGet(),
        job.generation(),
        job.created(),
        false,
        job.spec(),
        job.status());
  }
}
