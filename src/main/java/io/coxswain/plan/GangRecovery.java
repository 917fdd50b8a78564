package io.coxswain.plan;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import io.coxswain.job.Attempt.Held;
import io.coxswain.job.Durations;
import io.coxswain.job.Pod;
import io.coxswain.job.PodState;
import io.coxswain.job.Replica;
import io.coxswain.job.Setting;
import io.coxswain.plan.Ending.Verdict;
import io.coxswain.plan.Restarts.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Restarts all replicas as one attempt. When one pod of synchronous training dies, its peers soon
 * fail too, and often before Kubernetes reports what really happened. So only the first failure
 * counts, any disruption outranks it, and one that would end the job is held for a while.
 */
final class GangRecovery implements Recovery {

  /** A lost node is reported after about 50 s. */
  private static final Duration HOLD = Duration.ofSeconds(60);

  private final Pass pass;
  private final Review review;
  private @Nullable Reason restartFor;
  private @Nullable Held holding;
  private @Nullable Outcome fatal;

  GangRecovery(Pass pass, Review review) {
    this.pass = pass;
    this.review = review;
    if (pass.job().isValid()) {
      Refunds.grant(pass);
      decide();
    }
  }

  @Override
  public Review review() {
    return review;
  }

  @Override
  public Optional<Outcome> fatal() {
    return Optional.ofNullable(fatal);
  }

  @Override
  public Optional<Instant> doubt() {
    return Optional.ofNullable(holding).or(pass.journal()::held).map(Held::failedAt);
  }

  @Override
  public void restart() {
    Journal journal = pass.journal();
    if (restartFor != null) {
      pass.children()
          .livePods()
          .forEach(pod -> RetryBudget.bankContainerRestarts(pass, pod.replica()));
      Restarts.record(pass, List.of(restartFor));
      journal.nextAttempt(
          Restarts.delayAfter(journal.attemptDelay(), pass.now()), restartFor.charged());
      return;
    }
    review.setbacks().forEach(ending -> Review.keep(pass, ending));
    Held failure = holding;
    journal.hold(failure);
    if (failure != null) {
      pass.blockedBy(
          Obstacle.HELD_FAILURE,
          () -> failure.cause() + ". The job fails unless a peer turns out to have been lost");
    } else {
      Restarts.ofDeletedFailures(pass);
    }
  }

  private void decide() {
    Optional<Ending> disruption =
        review.setbacks().stream().filter(ending -> ending.is(Verdict.DISRUPTED)).findFirst();
    Optional<Held> first = firstFailure();
    if (disruption.isPresent()) {
      restartFor = disruption.get().asReason();
    } else if (first.isEmpty()) {
      retryStall(Stall.check(pass));
    } else if (first.get().retryable() && RetryBudget.left(pass) > 0) {
      restartFor = retryOf(first.get());
    } else {
      hold(first.get());
    }
  }

  private void hold(Held failure) {
    Set<Replica> ended = review.setbacks().stream().map(Ending::replica).collect(toSet());
    List<Pod> peers =
        pass.children().livePods().stream()
            .filter(pod -> mayBeRunning(pod) && !ended.contains(pod.replica()))
            .toList();
    restartFor =
        Disruptions.areFree(pass.job())
            ? peers.stream()
                .flatMap(pod -> Disruptions.cutOff(pass, pod, null).stream())
                .map(Ending::asReason)
                .findFirst()
                .orElse(null)
            : null;
    if (restartFor != null) {
      return;
    }
    Stall stall = peers.isEmpty() ? Stall.NONE : Stall.check(pass);
    if (stall.ending() != null) {
      retryStall(stall);
    } else if (!peers.isEmpty() && (stall.undecided() || !pass.reached(endOfHold(failure)))) {
      holding = failure;
    } else {
      fatal = Outcome.failed(pass, failure);
    }
  }

  /** Just after a takeover, the status can know more than the cache. */
  private boolean mayBeRunning(Pod pod) {
    PodState.Phase phase = pod.state().phase();
    return phase == PodState.Phase.RUNNING
        || (phase == PodState.Phase.PENDING && pass.journal().ran().contains(pod.replica()));
  }

  /** Peers fail one after another, and the silence of the last is timed from the latest of them. */
  private Instant endOfHold(Held failure) {
    Instant least = failure.since().plus(HOLD);
    Instant quietSince = Collections.max(List.of(failure.since(), Stall.lastChange(pass)));
    return Durations.after(quietSince, pass.job().setting(Setting.STALL_TIMEOUT))
        .filter(least::isBefore)
        .orElse(least);
  }

  private void retryStall(Stall stall) {
    Ending ending = stall.ending();
    if (ending != null && RetryBudget.left(pass) > 0) {
      restartFor = ending.asReason();
    } else if (ending != null) {
      fatal = RetryBudget.spent(pass, doubt().orElse(ending.time()), ending.cause());
    }
  }

  /**
   * A held failure keeps its place though its pod is deleted, unless an earlier one is reported.
   */
  private Optional<Held> firstFailure() {
    Optional<Held> held = pass.journal().held();
    Instant since = held.map(Held::since).orElse(pass.now());
    Stream<Held> reported =
        review.setbacks().stream()
            .filter(ending -> ending.is(Verdict.RETRYABLE) || ending.is(Verdict.PERMANENT))
            .map(
                ending ->
                    new Held(
                        since,
                        ending.time(),
                        ending.pod(),
                        ending.node(),
                        ending.cause(),
                        ending.is(Verdict.RETRYABLE)));
    return Stream.concat(held.stream(), reported)
        .min(comparing(Held::failedAt).thenComparing(failure -> !failure.retryable()));
  }

  private static Reason retryOf(Held failure) {
    return new Reason(failure.pod(), failure.node(), failure.cause(), true, false);
  }
}
