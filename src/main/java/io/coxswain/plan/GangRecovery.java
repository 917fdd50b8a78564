package io.coxswain.plan;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import io.coxswain.job.Attempt.Held;
import io.coxswain.job.Durations;
import io.coxswain.job.Pod;
import io.coxswain.job.Words;
import io.coxswain.plan.Ending.Verdict;
import io.coxswain.plan.Restarts.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Restarts all replicas as one attempt when a member of the gang is lost, and the others alone.
 *
 * <p>When one pod of synchronous training dies, its peers soon fail too, and often before
 * Kubernetes reports what really happened. So only the first failure counts, any disruption of a
 * member outranks it, and one that would end the job is held for a while.
 */
final class GangRecovery implements Recovery {

  /** A lost node is reported after about 50 s. */
  private static final Duration HOLD = Duration.ofSeconds(60);

  private final Pass pass;
  private final Review review;
  private final List<Ending> shared;
  private final Replacements alone;
  private @Nullable Reason restartFor;
  private int quickFailures;
  private @Nullable Held holding;
  private @Nullable Outcome fatal;

  GangRecovery(Pass pass, Review review) {
    this.pass = pass;
    this.review = review;
    if (pass.job().isValid()) {
      Refunds.grant(pass);
    }
    Map<Boolean, List<Ending>> setbacks =
        review.setbacks().stream()
            .collect(partitioningBy(ending -> Gang.isAffectedBy(pass, ending)));
    this.shared = requireNonNull(setbacks.get(true));
    this.alone = Replacements.of(pass, requireNonNull(setbacks.get(false)));
    if (pass.job().isValid()) {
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
  public boolean restartsAll() {
    return restartFor != null;
  }

  @Override
  public void restart() {
    Journal journal = pass.journal();
    if (restartFor != null) {
      Restarts.ofAll(pass, restartFor, quickFailures);
      return;
    }
    alone.record(pass);
    shared.forEach(ending -> Review.keep(pass, ending));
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
        shared.stream()
            .filter(ending -> ending.is(Verdict.DISRUPTED))
            .findFirst()
            .or(() -> Gang.lossBeforeSuccess(pass, review))
            .or(() -> Gang.lossThatOthersFailOf(pass, review));
    if (disruption.isPresent()) {
      restartAll(disruption.get());
      return;
    }
    List<Ending> failures =
        Stream.concat(shared.stream(), alone.unrecoverable().stream())
            .sorted(Ending.IN_ORDER)
            .toList();
    Held first = firstFailure(failures).or(this::spentInPlace).orElse(null);
    if (first == null) {
      retryStall(alone.isQuiet() ? Stall.check(pass) : Stall.NONE);
      return;
    }
    Optional<Ending> ending =
        failures.stream().filter(each -> each.pod().equals(first.pod())).findFirst();
    boolean isAlone = ending.filter(alone.unrecoverable()::contains).isPresent();
    if (first.retryable() && !isAlone && RetryBudget.left(pass) > 0) {
      restartFor = new Reason(first.pod(), first.node(), first.cause(), true, null);
      quickFailures = ending.map(this::quickFailuresAfter).orElse(0);
    } else if (isAlone && !pass.job().workload().rules().trains(ending.orElseThrow().replica())) {
      // No lost peer can explain the failure of a replica that takes no part in training.
      fatal = Outcome.failed(pass, first);
    } else {
      hold(first);
    }
  }

  private void restartAll(Ending ending) {
    restartFor = ending.asReason();
    quickFailures = quickFailuresAfter(ending);
  }

  private int quickFailuresAfter(Ending ending) {
    return QuickFailures.after(pass, ending, pass.journal().quickFailures(), true);
  }

  private void hold(Held failure) {
    List<Pod> peers = Gang.runningMembers(pass, review);
    Optional<Ending> cutOff = Gang.firstCutOff(pass, peers);
    if (cutOff.isPresent()) {
      restartAll(cutOff.get());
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

  /** Peers fail one after another, and the silence of the last is timed from the latest of them. */
  private Instant endOfHold(Held failure) {
    Instant least = failure.since().plus(HOLD);
    Instant quietSince = Collections.max(List.of(failure.since(), Stall.lastChange(pass)));
    return Durations.after(quietSince, Stall.timeout(pass)).filter(least::isBefore).orElse(least);
  }

  private void retryStall(Stall stall) {
    Ending ending = stall.ending();
    if (ending != null && RetryBudget.allows(pass, ending)) {
      restartAll(ending);
    } else if (ending != null) {
      fatal =
          Outcome.failed(pass, ending).at(doubt().orElse(ending.time())).with(Outcome.Pods.STOPPED);
    }
  }

  /**
   * A held failure keeps its place though its pod is deleted, unless an earlier one is reported.
   */
  private Optional<Held> firstFailure(List<Ending> failures) {
    Optional<Held> held = pass.journal().held();
    Instant since = held.map(Held::since).orElse(pass.now());
    Stream<Held> reported =
        failures.stream()
            .limit(1)
            .map(
                ending ->
                    new Held(
                        since,
                        ending.time(),
                        ending.pod(),
                        ending.node(),
                        ending.cause() + ties(ending, failures),
                        ending.is(Verdict.RETRYABLE)));
    return Stream.concat(held.stream(), reported)
        .min(comparing(Held::failedAt).thenComparing(failure -> !failure.retryable()));
  }

  /**
   * Replicas that their kubelets restart may be crashing of a member's loss, so that is held too.
   */
  private Optional<Held> spentInPlace() {
    return RetryBudget.spentInPlace(pass)
        .filter(
            spent ->
                pass.children().livePods().stream()
                    .anyMatch(pod -> Gang.mayHaveCrashedOfLoss(pass, pod)))
        .map(spent -> new Held(pass.now(), spent.time(), "", "", spent.message(), false));
  }

  /** Times are whole seconds, so any of the pods that failed in the first may be the culprit. */
  private static String ties(Ending first, List<Ending> failures) {
    List<String> others =
        failures.stream()
            .skip(1)
            .filter(each -> each.time().equals(first.time()))
            .map(Ending::pod)
            .toList();
    return others.isEmpty() ? "" : ". " + Words.some(others) + " failed in the same second";
  }
}
