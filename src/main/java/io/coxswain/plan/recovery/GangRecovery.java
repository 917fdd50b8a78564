package io.coxswain.plan.recovery;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.AttemptStatus.Held;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.failure.ReplicaResult.Verdict;
import io.coxswain.plan.failure.StallDetector;
import io.coxswain.plan.lifecycle.JobOutcome;
import io.coxswain.plan.reason.Obstacle;
import io.coxswain.plan.recovery.RestartRecorder.Reason;
import io.coxswain.text.Durations;
import io.coxswain.text.Words;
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
final class GangRecovery implements RecoveryDecision {

  /** A lost node is reported after about 50 s. */
  private static final Duration HOLD = Duration.ofSeconds(60);

  private final PlanContext pass;
  private final Classification review;
  private final List<ReplicaResult> shared;
  private final Replacements alone;
  private @Nullable Reason restartFor;
  private int quickFailures;
  private @Nullable Held holding;
  private @Nullable JobOutcome fatal;

  GangRecovery(PlanContext pass, Classification review) {
    this.pass = pass;
    this.review = review;
    if (pass.job().isValid()) {
      RetryRefund.grant(pass);
    }
    Map<Boolean, List<ReplicaResult>> setbacks =
        review.setbacks().stream()
            .collect(partitioningBy(ending -> GangMembers.isAffectedBy(pass, ending)));
    this.shared = requireNonNull(setbacks.get(true));
    this.alone = Replacements.of(pass, requireNonNull(setbacks.get(false)));
    if (pass.job().isValid()) {
      decide();
    }
  }

  @Override
  public Classification review() {
    return review;
  }

  @Override
  public Optional<JobOutcome> fatal() {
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
    RecoveryStatusBuilder journal = pass.journal();
    if (restartFor != null) {
      RestartRecorder.ofAll(pass, restartFor, quickFailures);
      return;
    }
    alone.record(pass);
    shared.forEach(ending -> Classification.keep(pass, ending));
    Held failure = holding;
    journal.hold(failure);
    if (failure != null) {
      pass.blockedBy(
          Obstacle.HELD_FAILURE,
          () -> failure.cause() + ". The job fails unless a peer turns out to have been lost");
    } else {
      RestartRecorder.ofDeletedFailures(pass);
    }
  }

  private void decide() {
    Optional<ReplicaResult> disruption =
        shared.stream()
            .filter(ending -> ending.is(Verdict.DISRUPTED))
            .findFirst()
            .or(() -> GangMembers.lossBeforeSuccess(pass, review))
            .or(() -> GangMembers.lossThatOthersFailOf(pass, review));
    if (disruption.isPresent()) {
      restartAll(disruption.get());
      return;
    }
    List<ReplicaResult> failures =
        Stream.concat(shared.stream(), alone.unrecoverable().stream())
            .sorted(ReplicaResult.IN_ORDER)
            .toList();
    Held first = firstFailure(failures).or(this::spentInPlace).orElse(null);
    if (first == null) {
      retryStall(alone.isQuiet() ? StallDetector.check(pass) : StallDetector.NONE);
      return;
    }
    Optional<ReplicaResult> ending =
        failures.stream().filter(each -> each.pod().equals(first.pod())).findFirst();
    boolean isAlone = ending.filter(alone.unrecoverable()::contains).isPresent();
    if (first.retryable() && !isAlone && BackoffLimitPolicy.left(pass) > 0) {
      restartFor = new Reason(first.pod(), first.node(), first.cause(), true, null);
      quickFailures = ending.map(this::quickFailuresAfter).orElse(0);
    } else if (isAlone && !pass.job().workload().rules().trains(ending.orElseThrow().replica())) {
      // No lost peer can explain the failure of a replica that takes no part in training.
      fatal = JobOutcome.failed(pass, first);
    } else {
      hold(first);
    }
  }

  private void restartAll(ReplicaResult ending) {
    restartFor = ending.asReason();
    quickFailures = quickFailuresAfter(ending);
  }

  private int quickFailuresAfter(ReplicaResult ending) {
    return QuickFailurePolicy.after(pass, ending, pass.journal().quickFailures(), true);
  }

  private void hold(Held failure) {
    List<ObservedPod> peers = GangMembers.runningMembers(pass, review);
    Optional<ReplicaResult> cutOff = GangMembers.firstCutOff(pass, peers);
    if (cutOff.isPresent()) {
      restartAll(cutOff.get());
      return;
    }
    StallDetector stall = peers.isEmpty() ? StallDetector.NONE : StallDetector.check(pass);
    if (stall.ending() != null) {
      retryStall(stall);
    } else if (!peers.isEmpty() && (stall.undecided() || !pass.reached(endOfHold(failure)))) {
      holding = failure;
    } else {
      fatal = JobOutcome.failed(pass, failure);
    }
  }

  /** Peers fail one after another, and the silence of the last is timed from the latest of them. */
  private Instant endOfHold(Held failure) {
    Instant least = failure.since().plus(HOLD);
    Instant quietSince = Collections.max(List.of(failure.since(), StallDetector.lastChange(pass)));
    return Durations.after(quietSince, StallDetector.timeout(pass))
        .filter(least::isBefore)
        .orElse(least);
  }

  private void retryStall(StallDetector stall) {
    ReplicaResult ending = stall.ending();
    if (ending != null && BackoffLimitPolicy.allows(pass, ending)) {
      restartAll(ending);
    } else if (ending != null) {
      fatal =
          JobOutcome.failed(pass, ending)
              .at(doubt().orElse(ending.time()))
              .with(JobOutcome.Pods.STOPPED);
    }
  }

  /**
   * A held failure keeps its place though its pod is deleted, unless an earlier one is reported.
   */
  private Optional<Held> firstFailure(List<ReplicaResult> failures) {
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
    return BackoffLimitPolicy.spentInPlace(pass)
        .filter(
            spent ->
                pass.children().livePods().stream()
                    .anyMatch(pod -> GangMembers.mayHaveCrashedOfLoss(pass, pod)))
        .map(spent -> new Held(pass.now(), spent.time(), "", "", spent.message(), false));
  }

  /** Times are whole seconds, so any of the pods that failed in the first may be the culprit. */
  private static String ties(ReplicaResult first, List<ReplicaResult> failures) {
    List<String> others =
        failures.stream()
            .skip(1)
            .filter(each -> each.time().equals(first.time()))
            .map(ReplicaResult::pod)
            .toList();
    return others.isEmpty() ? "" : ". " + Words.some(others) + " failed in the same second";
  }
}
