package io.coxswain.plan;

import static java.util.Comparator.comparing;

import io.coxswain.job.Attempt.Held;
import io.coxswain.job.State;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The end of a job. Of all that could end it, what happened first does; on a tie, success.
 *
 * @param releasesPods the job could not start, so its live pods are of no use to anyone
 */
record Outcome(State state, Instant time, String message, boolean releasesPods) {

  static Outcome failed(Instant time, String message) {
    return new Outcome(State.FAILED, time, message, false);
  }

  static Outcome failed(Pass pass, Held failure) {
    return failure.retryable()
        ? RetryBudget.spent(pass, failure.failedAt(), failure.cause())
        : failed(failure.failedAt(), failure.cause());
  }

  static Outcome refused(Pass pass, String message) {
    return new Outcome(State.FAILED, pass.now(), message, true);
  }

  static Optional<Outcome> of(Pass pass, Recovery recovery) {
    Optional<Outcome> failure =
        Stream.of(
                recovery.fatal(),
                Deadlines.active(pass),
                Deadlines.start(pass),
                RetryBudget.spentInPlace(pass),
                invalidChild(pass))
            .flatMap(Optional::stream)
            .min(comparing(Outcome::time));
    Instant cutOff =
        Stream.concat(failure.map(Outcome::time).stream(), recovery.doubt().stream())
            .min(Comparator.naturalOrder())
            .orElse(Instant.MAX);
    Optional<Outcome> outcome =
        SuccessPolicy.metBy(pass, recovery.review(), cutOff).or(() -> failure);
    if (outcome.isPresent()) {
      recovery.review().setbacks().stream()
          .filter(ending -> !ending.is(Ending.Verdict.DISRUPTED))
          .forEach(ending -> Review.keep(pass, ending));
    }
    return outcome;
  }

  private static Optional<Outcome> invalidChild(Pass pass) {
    return Optional.ofNullable(pass.seen().refusal())
        .filter(refusal -> refusal.cause() == Refusal.Cause.INVALID && !pass.journal().hasStarted())
        .map(refusal -> refused(pass, refusal.toString()));
  }
}
