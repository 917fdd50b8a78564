package io.coxswain.view;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.JobSpec;
import io.coxswain.model.status.JobCondition;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.text.Json;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Builds jobs in any state without a cluster. */
public final class SampleJobs {
  private static final JobSpec SPEC = SampleJob.workers(4, "Never").read().spec();
  private static final AtomicInteger VERSION = new AtomicInteger();

  private SampleJobs() {}

  public static Job of(String namespace, String kind, String name, JobState state, String cause) {
    JobId id = new JobId(JobFilter.kindNamed(kind), namespace, name, namespace + kind + name);
    JobCondition condition =
        new JobCondition(state.condition(), "True", "", cause, null, JobScenario.START);
    JobStatus status =
        new JobStatus(List.of(condition), Map.of(), null, null, null, null, Map.of());
    return new Job(id, VERSION.incrementAndGet(), 1, JobScenario.START, false, SPEC, status);
  }

  public static Job of(String name, JobState state, String cause) {
    return of("ml", "TFJob", name, state, cause);
  }

  /** Returns jobs named {@code job-00000} and up, spread over twenty namespaces and all states. */
  public static List<Job> many(int count, String cause) {
    return IntStream.range(0, count)
        .mapToObj(
            n ->
                of(
                    "team-" + n % 20,
                    "TFJob",
                    "job-%05d".formatted(n),
                    List.of(JobState.values()).get(n % 6),
                    cause))
        .toList();
  }

  /** A job that has failed because of {@code activeDeadlineSeconds}. */
  public static JobScenario pastItsDeadline() {
    return SampleJob.workers(1, "Never").runPolicy("activeDeadlineSeconds", 60).start().after("2m");
  }

  /** A job that has failed because of {@code backoffLimit}. */
  public static JobScenario outOfRetries() {
    return SampleJob.workers(1, "ExitCode")
        .runPolicy("backoffLimit", 0)
        .start()
        .exit("worker-0", 137);
  }

  /** The names of a page's jobs. */
  public static List<String> names(JsonNode page) {
    return page.path("items").valueStream().map(job -> Json.text(job, "name")).toList();
  }
}
