package io.coxswain.view;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.JobSpec;
import io.coxswain.model.status.ErrorReport;
import io.coxswain.model.status.FailureLog.Excerpt;
import io.coxswain.model.status.JobCondition;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.text.Json;
import java.util.Collections;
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

  /** A job with a {@code backoffLimit} of 2, whose {@code status.coxswain} is given as JSON. */
  public static Job withRecovery(JobState state, String recovery) {
    return SampleJob.workers(2, "OnFailure")
        .runPolicy("backoffLimit", 2)
        .set(
            "/status/conditions",
            "[{'type': '%s', 'status': 'True', 'message': 'The cause', 'lastTransitionTime': '%s'}]"
                .formatted(state.condition(), JobScenario.START))
        .set("/metadata/resourceVersion", "'" + VERSION.incrementAndGet() + "'")
        .set("/status/coxswain", recovery)
        .read();
  }

  /** A job whose kubelet has restarted Worker 1 so many times, each for a KeyError at step 5. */
  public static Job restartedInPlace(JobState state, int times) {
    String entry =
        """
        {'time': '%s', 'pod': 'j-worker-1', 'container': 'tensorflow', 'charged': true,
         'reason': 'PythonException', 'cause': 'Pod j-worker-1 failed: KeyError at train.py:43',
         'error': 'KeyError at train.py:43', 'at': {'step': 5}}
        """
            .formatted(JobScenario.START);
    return withRecovery(
        state,
        "{'restarts': %d, 'containerExits': %d, 'history': %s}"
            .formatted(times, times, Collections.nCopies(Math.min(times, 10), entry)));
  }

  /** The first run of a container that failed with a KeyError, which has this message. */
  public static Excerpt keyError(String pod, int attempt, boolean blamed, String message) {
    ErrorReport error =
        new ErrorReport(
            ReasonCode.PYTHON_EXCEPTION,
            "KeyError at train.py:43",
            message,
            "Traceback (most recent call last):\n  File \"train.py\", line 43");
    return new Excerpt(
        pod, "", "main", attempt, 0, 0, JobScenario.START, 1, blamed, "raw log", error);
  }

  /** The names of a page's jobs. */
  public static List<String> names(JsonNode page) {
    return page.path("items").valueStream().map(job -> Json.text(job, "name")).toList();
  }
}
