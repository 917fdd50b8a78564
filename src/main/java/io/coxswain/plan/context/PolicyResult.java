package io.coxswain.plan.context;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A policy's answer, if it has one yet, with its follow-ups. A timeout that has not passed, for
 * example, has no answer and asks for the job to be planned again when it does.
 */
public record PolicyResult<T>(Optional<T> value, List<FollowUp> followUps) {

  public static <T> PolicyResult<T> of(T value) {
    return from(Optional.of(value));
  }

  public static <T> PolicyResult<T> from(Optional<T> value) {
    return new PolicyResult<>(value, List.of());
  }

  public static <T> PolicyResult<T> none() {
    return from(Optional.empty());
  }

  public static <T> PolicyResult<T> waiting(List<FollowUp> followUps) {
    return new PolicyResult<>(Optional.empty(), followUps);
  }

  public static <T> PolicyResult<T> waitingUntil(Instant time) {
    return waiting(List.of(new FollowUp.RequeueAt(time)));
  }

  public boolean isPresent() {
    return value.isPresent();
  }

  public <U> PolicyResult<U> map(Function<T, U> mapper) {
    return new PolicyResult<>(value.map(mapper), followUps);
  }

  public PolicyResult<T> filter(Predicate<T> condition) {
    return new PolicyResult<>(value.filter(condition), followUps);
  }

  /** This answer, or else another policy's. The follow-ups of all that were asked are kept. */
  public PolicyResult<T> or(Supplier<PolicyResult<T>> other) {
    return isPresent() ? this : other.get().after(followUps);
  }

  /** This result, with the follow-ups of earlier policies before its own. */
  public PolicyResult<T> after(List<FollowUp> earlier) {
    return new PolicyResult<>(value, FollowUp.concat(earlier, followUps));
  }
}
