package io.coxswain.plan.recovery;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import io.coxswain.model.Replica;
import io.coxswain.model.rules.Verdict;
import io.coxswain.model.status.AttemptStatus.HeldFailure;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.LauncherPolicy;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.failure.StallDetector;
import io.coxswain.plan.reason.FailureReason;
import io.coxswain.plan.reason.LauncherReason;
import io.coxswain.plan.reason.PendingReason;
import io.coxswain.plan.reason.PodLocation;
import io.coxswain.plan.reason.Reason;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Restarts all replicas as one attempt when a gang member is lost, and any other replica alone.
 *
 * <p>When one pod of synchronous training dies, its peers soon fail too, often before Kubernetes
 * reports what really happened. So only the first failure counts that is not a victim's, any
 * disruption of a member outranks it, and a failure that would end the job is held for a while.
 */
public final class GangRecovery {
  /** Kubernetes reports a lost node after about 50 s. */
  private static final Duration HOLD = Duration.ofSeconds(60);

  private final PlanContext context;
  private final Classification classification;
  private final FutileRestartPolicy futileRestarts;

  /** The results that concern the whole gang. */
  private final List<ReplicaResult> members;

  /** The results of the replicas that restart alone. */
  private final Replacements others;

  private GangRecovery(PlanContext context, Classification classification) {
    this.context = context;
    this.classification = classification;
    this.futileRestarts = new FutileRestartPolicy(context);
    List<ReplicaResult> failed = classification.failed();
    Set<Replica> concernAll =
        GangMembers.concerningAll(context, failed).stream()
            .filter(replica -> !LauncherPolicy.replacesAlone(context, replica))
            .collect(toSet());
    this.members = failed.stream().filter(each -> concernAll.contains(each.replica())).toList();
    this.others =
        Replacements.of(
            context, failed.stream().filter(each -> !concernAll.contains(each.replica())).toList());
  }

  public static PolicyResult<RecoveryDecision> decide(
      PlanContext context, Classification classification) {
    GangRecovery recovery = new GangRecovery(context, classification);
    return PolicyResult.from(recovery.firstDisruption().map(recovery::restartAll))
        .or(recovery::recoverFromFailures);
  }

  private Optional<ReplicaResult> firstDisruption() {
    return members.stream()
        .filter(result -> result.is(Verdict.DISRUPTED))
        .findFirst()
        .or(() -> GangMembers.lossBeforeSuccess(context, classification))
        .or(() -> GangMembers.lossBehindOtherFailures(context, classification));
  }

  private PolicyResult<RecoveryDecision> recoverFromFailures() {
    List<ReplicaResult> failures =
        Stream.concat(members.stream(), others.unrecoverable().stream())
            .sorted(ReplicaResult.LIKELIEST_CAUSE_FIRST)
            .toList();
    HeldFailure first = firstFailure(failures).or(this::tooManyContainerRestarts).orElse(null);
    if (first == null) {
      PolicyResult<ReplicaResult> stall =
          others.hasLosses() ? PolicyResult.none() : StallDetector.detect(context);
      return stall
          .map(this::recoverFromStall)
          .or(() -> PolicyResult.of(new RecoveryDecision.ReplaceEach(others)));
    }
    // A failure that an earlier pass held has no result in this one.
    Optional<ReplicaResult> result =
        failures.stream().filter(each -> each.pod().name().equals(first.pod())).findFirst();
    boolean restartsAlone = result.filter(others.unrecoverable()::contains).isPresent();
    if (first.retryable() && !restartsAlone && BackoffLimitPolicy.retriesLeft(context) > 0) {
      RestartCause cause =
          new RestartCause(
              new PodLocation(first.pod(), first.node()),
              Reason.stored(first.reason(), first.cause()),
              true,
              null,
              result.map(ReplicaResult::errorSummary).orElse(""));
      return PolicyResult.of(
          new RecoveryDecision.RestartAll(
              cause, result.map(futileRestarts::countForGang).orElse(0)));
    }
    if (restartsAlone && !context.trains(result.orElseThrow().replica())) {
      // No lost peer can explain the failure of a replica that takes no part in training.
      return PolicyResult.of(fail(first));
    }
    return holdOrFail(first);
  }

  /** A failure is held only while a member still runs, since only its loss could explain it. */
  private PolicyResult<RecoveryDecision> holdOrFail(HeldFailure failure) {
    if (GangMembers.running(context, classification).isEmpty()) {
      return PolicyResult.of(fail(failure));
    }
    Optional<ReplicaResult> lostMember = GangMembers.firstOnUnreadyNode(context, classification);
    if (lostMember.isPresent()) {
      return PolicyResult.of(restartAll(lostMember.get()));
    }
    if (context.workload().dependencies().hasLauncher() && !suggestsLostPeer(failure)) {
      return PolicyResult.of(fail(failure));
    }
    if (!mayFollowFromStall(failure)) {
      return hold(failure, false);
    }
    PolicyResult<ReplicaResult> stall = StallDetector.detect(context);
    return stall
        .map(this::recoverFromStall)
        .or(() -> hold(failure, StallDetector.isReadingLogs(stall)));
  }

  /** A launcher's workers never exit, so that they still run is no reason to hold a failure. */
  private static boolean suggestsLostPeer(HeldFailure failure) {
    return failure.victim() || failure.reason() == ReasonCode.NCCL_ERROR;
  }

  /**
   * The peers of a rank that crashes often hang, and that stall must not hide the crash or win it
   * another retry.
   */
  private static boolean mayFollowFromStall(HeldFailure failure) {
    return !failure.culprit() && failure.reason() != ReasonCode.REPEATED_FAILURES;
  }

  private PolicyResult<RecoveryDecision> hold(HeldFailure failure, boolean readingLogs) {
    Instant end = endOfHold(failure);
    if (!readingLogs && context.hasPassed(end)) {
      return PolicyResult.of(fail(failure));
    }
    FollowUp pending = new FollowUp.Pending(new PendingReason.FailureHeld(failure.cause()));
    return new PolicyResult<>(
        Optional.of(new RecoveryDecision.Hold(failure, members, others)),
        readingLogs ? List.of(pending) : List.of(pending, new FollowUp.RequeueAt(end)));
  }

  /**
   * A member that hangs also makes its peers fail, one after another. So the hold lasts until a
   * stall could have been detected, counted from the last of those failures.
   */
  private Instant endOfHold(HeldFailure failure) {
    Instant earliest = failure.since().plus(HOLD);
    Instant quietSince =
        Collections.max(List.of(failure.since(), StallDetector.lastPodChange(context)));
    return Durations.after(quietSince, StallDetector.timeout(context))
        .filter(end -> mayFollowFromStall(failure) && end.isAfter(earliest))
        .orElse(earliest);
  }

  private RecoveryDecision recoverFromStall(ReplicaResult detected) {
    ReplicaResult stall = futileRestarts.reclassify(detected, true);
    if (BackoffLimitPolicy.allowsRetryOf(context, stall)) {
      return restartAll(stall);
    }
    HeldFailure held = context.attempt().held();
    return new RecoveryDecision.Fail(
        BackoffLimitPolicy.outcomeOf(context, stall)
            .withTime(held == null ? stall.time() : held.failedAt())
            .stoppingPods());
  }

  private RecoveryDecision restartAll(ReplicaResult cause) {
    boolean workerFailed =
        cause.reason() instanceof LauncherReason launcher && launcher.loss().charged();
    return new RecoveryDecision.RestartAll(
        RestartCause.of(cause), futileRestarts.countForGang(cause) + (workerFailed ? 1 : 0));
  }

  private RecoveryDecision fail(HeldFailure failure) {
    return new RecoveryDecision.Fail(BackoffLimitPolicy.outcomeOf(context, failure));
  }

  /** A held failure stays first even if its pod is deleted, unless a likelier cause is reported. */
  private Optional<HeldFailure> firstFailure(List<ReplicaResult> failures) {
    HeldFailure held = context.attempt().held();
    Instant since = held == null ? context.now() : held.since();
    Stream<HeldFailure> reported =
        failures.stream().limit(1).map(first -> toHeld(first, failures, since));
    return Stream.concat(Stream.ofNullable(held), reported)
        .min(
            comparing(HeldFailure::victim)
                .thenComparing(HeldFailure::failedAt)
                .thenComparing(failure -> !failure.culprit())
                .thenComparing(failure -> !failure.retryable()))
        .map(
            first ->
                GangMembers.failedByDisruption(context, classification)
                    ? first.withMemberDisrupted()
                    : first);
  }

  /** Replicas outside the gang may be crashing because a member is lost, so this is held too. */
  private Optional<HeldFailure> tooManyContainerRestarts() {
    return ContainerExitPolicy.outcome(context, classification)
        .filter(
            unused ->
                context.livePods().stream()
                    .anyMatch(pod -> GangMembers.mayHaveCrashedForLostMember(context, pod)))
        .map(
            outcome ->
                new HeldFailure(
                    context.now(),
                    outcome.time(),
                    outcome.podAtFault(),
                    "",
                    outcome.reason().code(),
                    outcome.reason().message(),
                    /* retryable= */ false,
                    /* memberDisrupted= */ false,
                    /* victim= */ false,
                    /* culprit= */ outcome.reason() instanceof FailureReason.LogMatched));
  }

  private static HeldFailure toHeld(
      ReplicaResult first, List<ReplicaResult> failures, Instant since) {
    List<String> tied =
        failures.stream()
            .skip(1)
            .filter(each -> each.time().equals(first.time()) && !each.isVictim())
            .map(each -> each.pod().name())
            .toList();
    Reason reason =
        tied.isEmpty() ? first.reason() : new FailureReason.Simultaneous(first.reason(), tied);
    return new HeldFailure(
        since,
        first.time(),
        first.pod().name(),
        first.pod().node(),
        reason.code(),
        reason.message(),
        first.is(Verdict.RETRYABLE),
        /* memberDisrupted= */ false,
        first.isVictim(),
        first.isKnownCulprit());
  }
}
