package io.coxswain.plan;

import static java.util.Comparator.comparing;

import io.coxswain.job.Attempt.Held;
import io.coxswain.job.State;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** The end of a job. Of all that could end it, what happened first does; on a tie, success. */
record Outcome(State state, Instant time, String message, Pods pods) {

  /** The least that is done with the pods that still run, whatever {@code cleanPodPolicy} says. */
  enum Pods {
    BY_POLICY,
    /** The job was told not to run any longer. */
    STOPPED,
    /** The job could not start, so its live pods are of no use to anyone. */
    DELETED
  }

  static Outcome succeeded(Instant time, String message) {
    return new Outcome(State.SUCCEEDED, time, message, Pods.BY_POLICY);
  }

  static Outcome failed(Instant time, String message) {
    return new Outcome(State.FAILED, time, message, Pods.BY_POLICY);
  }

  static Outcome failed(Pass pass, Held failure) {
    return failure.retryable()
        ? RetryBudget.spent(pass, failure.failedAt(), failure.cause())
        : failed(failure.failedAt(), failure.cause());
  }

  static Outcome failed(Pass pass, Ending failure) {
    return failure.is(Ending.Verdict.RETRYABLE)
        ? RetryBudget.spent(pass, failure.time(), failure.cause())
        : failed(failure.time(), failure.cause());
  }

  static Outcome refused(Pass pass, String message) {
    return failed(pass.now(), message).with(Pods.DELETED);
  }

  static Optional<Outcome> of(Pass pass, Recovery recovery) {
    Optional<Outcome> ofReplica =
        recovery
            .fatal()
            .or(() -> recovery.restartsAll() ? Optional.empty() : Completion.failureInPlace(pass));
    Optional<Outcome> failure =
        Stream.of(
                ofReplica,
                Deadlines.active(pass),
                Deadlines.start(pass),
                spentInPlace(pass, recovery),
                invalidChild(pass))
            .flatMap(Optional::stream)
            .min(comparing(Outcome::time));
    boolean outranked =
        Completion.waits(pass.job()) && (ofReplica.isPresent() || recovery.doubt().isPresent());
    Optional<Outcome> outcome =
        outranked ? failure : success(pass, recovery, failure).or(() -> failure);
    if (outcome.isPresent()) {
      recovery.review().setbacks().stream()
          .filter(ending -> !ending.is(Ending.Verdict.DISRUPTED))
          .forEach(ending -> Review.keep(pass, ending));
    }
    return outcome;
  }

  Outcome with(Pods other) {
    return new Outcome(state, time, message, other);
  }

  Outcome at(Instant other) {
    return new Outcome(state, other, message, pods);
  }

  Outcome saying(String other) {
    return new Outcome(state, time, other, pods);
  }

  /** Restarts in place end no job whose fate is being decided in another way. */
  private static Optional<Outcome> spentInPlace(Pass pass, Recovery recovery) {
    if (recovery.restartsAll() || recovery.doubt().isPresent() || Completion.hasBegun(pass)) {
      return Optional.empty();
    }
    return QuickFailures.inPlace(pass).or(() -> RetryBudget.spentInPlace(pass));
  }

  private static Optional<Outcome> success(
      Pass pass, Recovery recovery, Optional<Outcome> failure) {
    Review review = recovery.review();
    // A verdict that is postponed may yet void the successes, or fail the job.
    if (recovery.restartsAll() || review.postponed()) {
      return Optional.empty();
    }
    Instant cutOff =
        Stream.concat(failure.map(Outcome::time).stream(), recovery.doubt().stream())
            .min(Comparator.naturalOrder())
            .orElse(Instant.MAX);
    return SuccessPolicy.metBy(pass, review, cutOff)
        .flatMap(success -> Completion.await(pass, review, success));
  }

  private static Optional<Outcome> invalidChild(Pass pass) {
    return Optional.ofNullable(pass.seen().refusal())
        .filter(refusal -> refusal.cause() == Refusal.Cause.INVALID && !pass.journal().hasStarted())
        .map(refusal -> refused(pass, refusal.toString()));
  }
}
