package io.coxswain.plan;

import io.coxswain.job.Job;
import io.coxswain.job.Replica;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Replaces each pod that fails or is disrupted, and leaves the others running. */
final class ReplicaRecovery implements Recovery {
  /** Time for the peers of a preempted replica to save a checkpoint and exit. */
  private static final Duration SAVING = Duration.ofMinutes(2);

  private final Pass pass;
  private final Review review;
  private final Replacements replacements;
  private final @Nullable Ending stall;
  private final Restarts.@Nullable Reason earlyExit;

  ReplicaRecovery(Pass pass, Review review) {
    this.pass = pass;
    this.review = review;
    this.replacements = Replacements.of(pass, review.setbacks());
    this.stall = replacements.isQuiet() ? Stall.check(pass).ending() : null;
    this.earlyExit = earlyExit(pass, review).orElse(null);
  }

  @Override
  public Review review() {
    return review;
  }

  @Override
  public Optional<Outcome> fatal() {
    if (pass.journal().held().isPresent() && pass.job().isValid()) {
      // The job was a gang until now, and has no more reason to wait.
      return pass.journal().held().map(failure -> Outcome.failed(pass, failure));
    }
    if (earlyExit != null) {
      return Optional.empty();
    }
    if (stall != null && !RetryBudget.allows(pass, stall)) {
      return Optional.of(Outcome.failed(pass, stall).with(Outcome.Pods.STOPPED));
    }
    return replacements.unrecoverable().stream()
        .findFirst()
        .map(ending -> Outcome.failed(pass, ending));
  }

  @Override
  public boolean restartsAll() {
    return earlyExit != null;
  }

  @Override
  public void restart() {
    if (earlyExit != null) {
      Restarts.ofAll(pass, earlyExit, 0);
      return;
    }
    replacements.record(pass);
    Ending cause = stall;
    if (cause != null) {
      pass.children().livePods().forEach(pod -> Replacements.replace(pass, pod.replica(), cause));
      Restarts.record(pass, List.of(cause.asReason()));
    }
    Restarts.ofDeletedFailures(pass);
  }

  /**
   * The ranks of an elastic job may also agree to save and exit with 0 when one is preempted. So a
   * success that closely follows a disruption is void, unless the user chose how the job recovers.
   */
  private static Optional<Restarts.Reason> earlyExit(Pass pass, Review review) {
    Job job = pass.job();
    Instant decidedAt = pass.journal().decidedAt().orElse(null);
    if (decidedAt == null
        || Completion.wasDecidedEarlier(pass)
        || !job.isValid()
        || !job.spec().recovery().isAutomatic()
        || job.workload().rules().hasParameterServers()) {
      return Optional.empty();
    }
    Stream<Replica> now =
        review.setbacks().stream()
            .filter(ending -> ending.is(Ending.Verdict.DISRUPTED))
            .map(Ending::replica);
    return Stream.concat(now, Replacements.disruptedSince(pass, decidedAt.minus(SAVING)))
        .filter(job.workload().rules()::trains)
        .map(job.id()::nameOf)
        .findFirst()
        .map(
            pod ->
                new Restarts.Reason(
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
