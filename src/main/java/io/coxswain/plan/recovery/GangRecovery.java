package io.coxswain.plan.recovery;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.AttemptStatus.HeldFailure;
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

  private final PlanContext context;
  private final Classification review;
  private final List<ReplicaResult> shared;
  private final Replacements alone;
  private @Nullable Reason restartFor;
  private int quickFailures;
  private @Nullable HeldFailure holding;
  private @Nullable JobOutcome fatal;

  GangRecovery(PlanContext context, Classification review) {
    this.context = context;
    this.review = review;
    if (context.job().isValid()) {
      RetryRefund.grant(context);
    }
    Map<Boolean, List<ReplicaResult>> setbacks =
        review.setbacks().stream()
            .collect(partitioningBy(result -> GangMembers.isAffectedBy(context, result)));
    this.shared = requireNonNull(setbacks.get(true));
    this.alone = Replacements.of(context, requireNonNull(setbacks.get(false)));
    if (context.job().isValid()) {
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
    return Optional.ofNullable(holding).or(context.journal()::held).map(HeldFailure::failedAt);
  }

  @Override
  public boolean restartsAll() {
    return restartFor != null;
  }

  @Override
  public void restart() {
    RecoveryStatusBuilder journal = context.journal();
    if (restartFor != null) {
      RestartRecorder.ofAll(context, restartFor, quickFailures);
      return;
    }
    alone.record(context);
    shared.forEach(result -> Classification.keep(context, result));
    HeldFailure failure = holding;
    journal.hold(failure);
    if (failure != null) {
      context.blockedBy(
          Obstacle.HELD_FAILURE,
          () -> failure.cause() + ". The job fails unless a peer turns out to have been lost");
    } else {
      RestartRecorder.ofDeletedFailures(context);
    }
  }

  private void decide() {
    Optional<ReplicaResult> disruption =
        shared.stream()
            .filter(result -> result.is(Verdict.DISRUPTED))
            .findFirst()
            .or(() -> GangMembers.lossBeforeSuccess(context, review))
            .or(() -> GangMembers.lossThatOthersFailOf(context, review));
    if (disruption.isPresent()) {
      restartAll(disruption.get());
      return;
    }
    List<ReplicaResult> failures =
        Stream.concat(shared.stream(), alone.unrecoverable().stream())
            .sorted(ReplicaResult.IN_ORDER)
            .toList();
    HeldFailure first = firstFailure(failures).or(this::spentInPlace).orElse(null);
    if (first == null) {
      retryStall(alone.isQuiet() ? StallDetector.check(context) : StallDetector.NONE);
      return;
    }
    Optional<ReplicaResult> ending =
        failures.stream().filter(each -> each.pod().equals(first.pod())).findFirst();
    boolean isAlone = ending.filter(alone.unrecoverable()::contains).isPresent();
    if (first.retryable() && !isAlone && BackoffLimitPolicy.left(context) > 0) {
      restartFor = new Reason(first.pod(), first.node(), first.cause(), true, null);
      quickFailures = ending.map(this::quickFailuresAfter).orElse(0);
    } else if (isAlone
        && !context.job().workload().dependencies().trains(ending.orElseThrow().replica())) {
      // No lost peer can explain the failure of a replica that takes no part in training.
      fatal = JobOutcome.failed(context, first);
    } else {
      hold(first);
    }
  }

  private void restartAll(ReplicaResult result) {
    restartFor = result.asReason();
    quickFailures = quickFailuresAfter(result);
  }

  private int quickFailuresAfter(ReplicaResult result) {
    return QuickFailurePolicy.after(context, result, context.journal().quickFailures(), true);
  }

  private void hold(HeldFailure failure) {
    List<ObservedPod> peers = GangMembers.runningMembers(context, review);
    Optional<ReplicaResult> cutOff = GangMembers.firstCutOff(context, peers);
    if (cutOff.isPresent()) {
      restartAll(cutOff.get());
      return;
    }
    StallDetector stall = peers.isEmpty() ? StallDetector.NONE : StallDetector.check(context);
    if (stall.ending() != null) {
      retryStall(stall);
    } else if (!peers.isEmpty() && (stall.undecided() || !context.reached(endOfHold(failure)))) {
      holding = failure;
    } else {
      fatal = JobOutcome.failed(context, failure);
    }
  }

  /** Peers fail one after another, and the silence of the last is timed from the latest of them. */
  private Instant endOfHold(HeldFailure failure) {
    Instant least = failure.since().plus(HOLD);
    Instant quietSince =
        Collections.max(List.of(failure.since(), StallDetector.lastChange(context)));
    return Durations.after(quietSince, StallDetector.timeout(context))
        .filter(least::isBefore)
        .orElse(least);
  }

  private void retryStall(StallDetector stall) {
    ReplicaResult result = stall.ending();
    if (result != null && BackoffLimitPolicy.allows(context, result)) {
      restartAll(result);
    } else if (result != null) {
      fatal =
          JobOutcome.failed(context, result)
              .at(doubt().orElse(result.time()))
              .with(JobOutcome.Pods.STOPPED);
    }
  }

  /**
   * A held failure keeps its place though its pod is deleted, unless an earlier one is reported.
   */
  private Optional<HeldFailure> firstFailure(List<ReplicaResult> failures) {
    Optional<HeldFailure> held = context.journal().held();
    Instant since = held.map(HeldFailure::since).orElse(context.now());
    Stream<HeldFailure> reported =
        failures.stream()
            .limit(1)
            .map(
                result ->
                    new HeldFailure(
                        since,
                        result.time(),
                        result.pod(),
                        result.node(),
                        result.cause() + ties(result, failures),
                        result.is(Verdict.RETRYABLE)));
    return Stream.concat(held.stream(), reported)
        .min(comparing(HeldFailure::failedAt).thenComparing(failure -> !failure.retryable()));
  }

  /**
   * Replicas that their kubelets restart may be crashing of a member's loss, so that is held too.
   */
  private Optional<HeldFailure> spentInPlace() {
    return BackoffLimitPolicy.spentInPlace(context)
        .filter(
            spent ->
                context.children().livePods().stream()
                    .anyMatch(pod -> GangMembers.mayHaveCrashedOfLoss(context, pod)))
        .map(spent -> new HeldFailure(context.now(), spent.time(), "", "", spent.message(), false));
  }

  /** Times are whole seconds, so any of the pods that failed in the first may be the culprit. */
  private static String ties(ReplicaResult first, List<ReplicaResult> failures) {
    List<String> others =
        failures.stream()
            .skip(1)
            .filter(each -> each.time().equals(first.time()))
            .map(ReplicaResult::pod)
            .toList();
    return others.isEmpty() ? "" : ". " + Words.firstFew(others) + " failed in the same second";
  }
}
