package io.coxswain.plan;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Replaces each pod that fails or is disrupted, and leaves the others running. */
final class ReplicaRecovery implements Recovery {
  private final Pass pass;
  private final Review review;
  private final Replacements replacements;
  private final @Nullable Ending stall;

  ReplicaRecovery(Pass pass, Review review) {
    this.pass = pass;
    this.review = review;
    this.replacements = Replacements.of(pass, review.setbacks());
    this.stall = replacements.isQuiet() ? Stall.check(pass).ending() : null;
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
    if (stall != null && !RetryBudget.allows(pass, stall)) {
      return Optional.of(Outcome.failed(pass, stall).with(Outcome.Pods.STOPPED));
    }
    return replacements.unrecoverable().stream()
        .findFirst()
        .map(ending -> Outcome.failed(pass, ending));
  }

  @Override
  public void restart() {
    replacements.record(pass);
    Ending cause = stall;
    if (cause != null) {
      pass.children().livePods().forEach(pod -> Replacements.replace(pass, pod.replica(), cause));
      Restarts.record(pass, List.of(cause.asReason()));
    }
    Restarts.ofDeletedFailures(pass);
  }
}
