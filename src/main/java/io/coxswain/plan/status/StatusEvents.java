package io.coxswain.plan.status;

import io.coxswain.model.Job;
import io.coxswain.model.rules.Verdict;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.KubernetesEvent;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.reason.PendingReason;
import io.coxswain.plan.reason.PodWaitingReason;
import io.coxswain.plan.recovery.RestartCause;
import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Builds the Kubernetes Events of a pass. They are sent only once its status is stored, and they
 * follow from what that changes, so neither a later pass nor another process repeats one.
 */
public final class StatusEvents {
  private StatusEvents() {}

  /** There is one event for all successes and one for all failures, however many pods ended. */
  public static List<KubernetesEvent> ofExits(PlanContext context, Classification classification) {
    List<ReplicaResult> succeeded = classification.succeeded();
    List<ReplicaResult> failed =
        classification.failed().stream()
            .filter(
                result ->
                    !result.is(Verdict.DISRUPTED)
                        && !context.storedAttempt().hasEnded(result.replica()))
            .sorted(ReplicaResult.LIKELIEST_CAUSE_FIRST)
            .toList();
    List<KubernetesEvent> events = new ArrayList<>();
    if (!succeeded.isEmpty()) {
      events.add(exited(succeeded, " with exit code 0"));
    }
    if (!failed.isEmpty()) {
      events.add(exited(failed, ""));
    }
    return events;
  }

  public static Optional<KubernetesEvent> ofRestarts(Job job, List<RestartCause> restarts) {
    return restarts.stream()
        .findFirst()
        .map(
            first ->
                KubernetesEvent.warning(
                    job.id().kind().name() + "Restarting", first.reason().message()));
  }

  /** There is one event for the container restarts that this pass has recorded. */
  public static Optional<KubernetesEvent> ofContainerRestarts(PlanContext context) {
    Job job = context.job();
    return context.recovery().history().stream()
        .filter(
            restart ->
                context.recovery().containerExits() > job.status().recovery().containerExits()
                    && restart.isByKubelet())
        .reduce((earlier, later) -> later)
        .map(
            restart ->
                KubernetesEvent.warning(job.id().kind().name() + "Restarting", restart.cause()));
  }

  /** Repeats what Kubernetes says about a waiting pod, when the job's status first shows it. */
  public static Optional<KubernetesEvent> ofWaitingPod(Job job, @Nullable PendingReason pending) {
    return job.isValid()
            && pending instanceof PodWaitingReason waiting
            && !waiting.isShownBy(job.status().cause())
        ? Optional.of(KubernetesEvent.warning(waiting.diagnostic().reason(), waiting.message()))
        : Optional.empty();
  }

  /** The events for new warnings and for a change of state. */
  public static List<KubernetesEvent> ofChange(Job job, JobStatus next) {
    JobStatus stored = job.status();
    List<KubernetesEvent> events = new ArrayList<>();
    for (KubernetesEvent warning : JobWarnings.of(job, next.recovery())) {
      if (!stored.recovery().warnings().contains(warning.message())) {
        events.add(warning);
      }
    }
    String kind = job.id().kind().name();
    JobState before = stored.state();
    JobState after = next.state();
    if (before == JobState.SUSPENDED && after != JobState.SUSPENDED) {
      events.add(KubernetesEvent.normal(kind + "Resumed", "The job was resumed"));
    }
    if (before != after && (after.isFinal() || after == JobState.SUSPENDED)) {
      events.add(
          new KubernetesEvent(after == JobState.FAILED, kind + after.condition(), next.cause()));
    } else if (!job.isValid() && !next.cause().equals(stored.cause())) {
      events.add(KubernetesEvent.warning("InvalidSpec", next.cause()));
    }
    return events;
  }

  private static KubernetesEvent exited(List<ReplicaResult> results, String detail) {
    int others = results.size() - 1;
    return KubernetesEvent.normal(
        "ExitedWithCode",
        results.get(0).reason().message()
            + detail
            + (others == 0 ? "" : " (and " + MessageText.count(others, "other") + ")"));
  }
}
