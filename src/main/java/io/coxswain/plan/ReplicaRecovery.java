package io.coxswain.plan;

import io.coxswain.job.Replica;
import io.coxswain.plan.Ending.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Replaces each pod that fails or is disrupted, and leaves the others running. */
final class ReplicaRecovery implements Recovery {
  private final Pass pass;
  private final Review review;
  private final @Nullable Ending stall;

  ReplicaRecovery(Pass pass, Review review) {
    this.pass = pass;
    this.review = review;
    boolean quiet = review.setbacks().stream().allMatch(ending -> ending.is(Verdict.TOLERATED));
    this.stall = quiet ? Stall.check(pass).ending() : null;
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
    int left = RetryBudget.left(pass);
    for (Ending ending : stall == null ? review.setbacks() : List.of(stall)) {
      if (ending.is(Verdict.PERMANENT)) {
        return Optional.of(Outcome.failed(ending.time(), ending.cause()));
      }
      if (ending.is(Verdict.RETRYABLE) && left-- <= 0) {
        return Optional.of(RetryBudget.spent(pass, ending.time(), ending.cause()));
      }
    }
    return Optional.empty();
  }

  @Override
  public void restart() {
    List<Ending> replaced = new ArrayList<>();
    for (Ending ending : review.setbacks()) {
      if (ending.is(Verdict.TOLERATED)) {
        Review.keep(pass, ending);
      } else {
        replace(ending.replica());
        replaced.add(ending);
      }
    }
    if (stall != null) {
      pass.children().livePods().forEach(pod -> replace(pod.replica()));
      replaced.add(stall);
    }
    Restarts.record(pass, replaced.stream().map(Ending::asReason).toList());
    Restarts.ofDeletedFailures(pass);
  }

  private void replace(Replica replica) {
    RetryBudget.bankContainerRestarts(pass, replica);
    pass.journal()
        .retire(replica, Restarts.delayAfter(pass.journal().delayOf(replica), pass.now()));
  }
}
