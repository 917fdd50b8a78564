package io.coxswain.plan.recovery;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.failure.StallDetector;
import io.coxswain.plan.lifecycle.FinishTimeoutPolicy;
import io.coxswain.plan.lifecycle.JobOutcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Replaces each pod that fails or is disrupted, and leaves the others running. */
final class ReplicaRecovery implements RecoveryDecision {
  /** Time for the peers of a preempted replica to save a checkpoint and exit. */
  private static final Duration SAVING = Duration.ofMinutes(2);

  private final PlanContext context;
  private final Classification review;
  private final Replacements replacements;
  private final @Nullable ReplicaResult stall;
  private final RestartRecorder.@Nullable Reason earlyExit;

  ReplicaRecovery(PlanContext context, Classification review) {
    this.context = context;
    this.review = review;
    this.replacements = Replacements.of(context, review.setbacks());
    this.stall = replacements.isQuiet() ? StallDetector.check(context).ending() : null;
    this.earlyExit = earlyExit(context, review).orElse(null);
  }

  @Override
  public Classification review() {
    return review;
  }

  @Override
  public Optional<JobOutcome> fatal() {
    if (context.journal().held().isPresent() && context.job().isValid()) {
      // The job was a gang until now, and has no more reason to wait.
      return context.journal().held().map(failure -> JobOutcome.failed(context, failure));
    }
    if (earlyExit != null) {
      return Optional.empty();
    }
    if (stall != null && !BackoffLimitPolicy.allows(context, stall)) {
      return Optional.of(JobOutcome.failed(context, stall).with(JobOutcome.Pods.STOPPED));
    }
    return replacements.unrecoverable().stream()
        .findFirst()
        .map(result -> JobOutcome.failed(context, result));
  }

  @Override
  public boolean restartsAll() {
    return earlyExit != null;
  }

  @Override
  public void restart() {
    if (earlyExit != null) {
      RestartRecorder.ofAll(context, earlyExit, 0);
      return;
    }
    replacements.record(context);
    ReplicaResult cause = stall;
    if (cause != null) {
      context
          .children()
          .livePods()
          .forEach(pod -> Replacements.replace(context, pod.replica(), cause));
      RestartRecorder.record(context, List.of(cause.asReason()));
    }
    RestartRecorder.ofDeletedFailures(context);
  }

  /**
   * The ranks of an elastic job may also agree to save and exit with 0 when one is preempted. So a
   * success that closely follows a disruption is void, unless the user chose how the job recovers.
   */
  private static Optional<RestartRecorder.Reason> earlyExit(
      PlanContext context, Classification review) {
    Job job = context.job();
    Instant decidedAt = context.journal().decidedAt().orElse(null);
    if (decidedAt == null
        || FinishTimeoutPolicy.wasDecidedEarlier(context)
        || !job.isValid()
        || !job.spec().recovery().isAutomatic()
        || job.workload().dependencies().hasParameterServers()) {
      return Optional.empty();
    }
    Stream<Replica> now =
        review.setbacks().stream()
            .filter(result -> result.is(ReplicaResult.Verdict.DISRUPTED))
            .map(ReplicaResult::replica);
    return Stream.concat(now, Replacements.disruptedSince(context, decidedAt.minus(SAVING)))
        .filter(job.workload().dependencies()::trains)
        .map(job.id()::nameOf)
        .findFirst()
        .map(
            pod ->
                new RestartRecorder.Reason(
                    pod,
                    "",
                    "Pod "
                        + pod
                        + " was disrupted just before its peers exited with 0, so they may only"
                        + " have saved a checkpoint",
                    false,
                    null));
  }
}
