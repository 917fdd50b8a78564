package io.coxswain.plan.recovery;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.rules.Verdict;
import io.coxswain.model.status.AttemptStatus.HeldFailure;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.failure.StallDetector;
import io.coxswain.plan.lifecycle.FinishTimeoutPolicy;
import io.coxswain.plan.reason.PodEndReason;
import io.coxswain.plan.reason.PodLocation;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Optional;
import java.util.stream.Stream;

/** Replaces each pod that fails or is disrupted, and leaves the others running. */
public final class ReplicaRecovery {
  /** How long the peers of a preempted replica may take to save a checkpoint and exit. */
  private static final Duration CHECKPOINT_TIME = Duration.ofMinutes(2);

  private ReplicaRecovery() {}

  public static PolicyResult<RecoveryDecision> decide(
      PlanContext context, Classification classification) {
    HeldFailure held = context.attempt().held();
    if (held != null) {
      // The job was a gang until an edit, so there is no reason to hold its failure any longer.
      return PolicyResult.of(
          new RecoveryDecision.Fail(BackoffLimitPolicy.outcomeOf(context, held)));
    }
    Optional<RestartCause> earlyExit = exitAfterDisruption(context, classification);
    if (earlyExit.isPresent()) {
      return PolicyResult.of(new RecoveryDecision.RestartAll(earlyExit.get(), 0));
    }
    Replacements replacements = Replacements.of(context, classification.failed());
    if (!replacements.unrecoverable().isEmpty()) {
      return PolicyResult.of(
          new RecoveryDecision.Fail(
              BackoffLimitPolicy.outcomeOf(
                  context,
                  Collections.min(
                      replacements.unrecoverable(), ReplicaResult.LIKELIEST_CAUSE_FIRST))));
    }
    Optional<ReplicaResult> launcher = launcherWithoutWorker(context, replacements);
    if (launcher.isPresent()) {
      return PolicyResult.of(new RecoveryDecision.RestartAll(RestartCause.of(launcher.get()), 0));
    }
    PolicyResult<ReplicaResult> stall =
        replacements.hasLosses() ? PolicyResult.none() : StallDetector.detect(context);
    return stall
        .map(result -> recoverFromStall(context, result, replacements))
        .or(() -> PolicyResult.of(new RecoveryDecision.ReplaceEach(replacements)));
  }

  /** A new launcher would wait for ever for a worker that has exited with 0. */
  private static Optional<ReplicaResult> launcherWithoutWorker(
      PlanContext context, Replacements replacements) {
    RoleDependencies roles = context.workload().dependencies();
    return replacements.replaced().stream()
        .filter(result -> roles.isLauncher(result.replica()))
        .filter(
            unused ->
                context.attempt().succeeded().members().stream().anyMatch(roles::servesLauncher))
        .findFirst();
  }

  private static RecoveryDecision recoverFromStall(
      PlanContext context, ReplicaResult detected, Replacements replacements) {
    ReplicaResult stall = new FutileRestartPolicy(context).reclassify(detected, false);
    return BackoffLimitPolicy.allowsRetryOf(context, stall)
        ? new RecoveryDecision.ReplaceAll(stall, replacements.tolerated())
        : new RecoveryDecision.Fail(BackoffLimitPolicy.outcomeOf(context, stall).stoppingPods());
  }

  /**
   * The ranks of an elastic job may also agree to save and exit with 0 when one is preempted. So a
   * success that closely follows a disruption does not count, unless the user chose how the job
   * recovers.
   */
  static Optional<RestartCause> exitAfterDisruption(
      PlanContext context, Classification classification) {
    Job job = context.job();
    Instant trainingEnded = context.attempt().decidedAt();
    if (trainingEnded == null
        || context.storedAttempt().decidedAt() != null
        || !job.spec().recovery().isAutomatic()
        || job.workload().dependencies().hasParameterServers()) {
      return Optional.empty();
    }
    Stream<Replica> justNow =
        classification.failed().stream()
            .filter(result -> result.is(Verdict.DISRUPTED))
            .map(ReplicaResult::replica);
    return Stream.concat(
            justNow,
            FinishTimeoutPolicy.disruptedSince(context, trainingEnded.minus(CHECKPOINT_TIME)))
        .filter(context::trains)
        .map(job.id()::nameOf)
        .findFirst()
        .map(
            pod ->
                new RestartCause(
                    new PodLocation(pod, ""),
                    new PodEndReason.ExitedAfterDisruption(pod),
                    false,
                    null,
                    ""));
  }
}
