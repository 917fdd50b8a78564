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

  private final PlanContext pass;
  private final Classification review;
  private final Replacements replacements;
  private final @Nullable ReplicaResult stall;
  private final RestartRecorder.@Nullable Reason earlyExit;

  ReplicaRecovery(PlanContext pass, Classification review) {
    this.pass = pass;
    this.review = review;
    this.replacements = Replacements.of(pass, review.setbacks());
    this.stall = replacements.isQuiet() ? StallDetector.check(pass).ending() : null;
    this.earlyExit = earlyExit(pass, review).orElse(null);
  }

  @Override
  public Classification review() {
    return review;
  }

  @Override
  public Optional<JobOutcome> fatal() {
    if (pass.journal().held().isPresent() && pass.job().isValid()) {
      // The job was a gang until now, and has no more reason to wait.
      return pass.journal().held().map(failure -> JobOutcome.failed(pass, failure));
    }
    if (earlyExit != null) {
      return Optional.empty();
    }
    if (stall != null && !BackoffLimitPolicy.allows(pass, stall)) {
      return Optional.of(JobOutcome.failed(pass, stall).with(JobOutcome.Pods.STOPPED));
    }
    return replacements.unrecoverable().stream()
        .findFirst()
        .map(ending -> JobOutcome.failed(pass, ending));
  }

  @Override
  public boolean restartsAll() {
    return earlyExit != null;
  }

  @Override
  public void restart() {
    if (earlyExit != null) {
      RestartRecorder.ofAll(pass, earlyExit, 0);
      return;
    }
    replacements.record(pass);
    ReplicaResult cause = stall;
    if (cause != null) {
      pass.children().livePods().forEach(pod -> Replacements.replace(pass, pod.replica(), cause));
      RestartRecorder.record(pass, List.of(cause.asReason()));
    }
    RestartRecorder.ofDeletedFailures(pass);
  }

  /**
   * The ranks of an elastic job may also agree to save and exit with 0 when one is preempted. So a
   * success that closely follows a disruption is void, unless the user chose how the job recovers.
   */
  private static Optional<RestartRecorder.Reason> earlyExit(
      PlanContext pass, Classification review) {
    Job job = pass.job();
    Instant decidedAt = pass.journal().decidedAt().orElse(null);
    if (decidedAt == null
        || FinishTimeoutPolicy.wasDecidedEarlier(pass)
        || !job.isValid()
        || !job.spec().recovery().isAutomatic()
        || job.workload().rules().hasParameterServers()) {
      return Optional.empty();
    }
    Stream<Replica> now =
        review.setbacks().stream()
            .filter(ending -> ending.is(ReplicaResult.Verdict.DISRUPTED))
            .map(ReplicaResult::replica);
    return Stream.concat(now, Replacements.disruptedSince(pass, decidedAt.minus(SAVING)))
        .filter(job.workload().rules()::trains)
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
