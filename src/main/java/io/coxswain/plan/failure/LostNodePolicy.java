package io.coxswain.plan.failure;

import io.coxswain.model.observed.NodeHealth;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.settings.Setting;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PodStopCheck;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.reason.LostNodeReason;
import io.coxswain.plan.reason.PodLocation;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Implements {@code lost-node-timeout}: when to give up on the pods of a node that is down or gone.
 *
 * <p>A forced delete removes only a pod's record. If the node is merely unreachable, the old
 * process goes on training and writes to the same checkpoints as its replacement. So {@code auto}
 * forces a pod only when its process is known to be off, or has no peers left to take a step with.
 *
 * <p>Each check answers with the time since which the node has been down. Until it has an answer,
 * its follow-ups say what the job is waiting for.
 */
public final class LostNodePolicy {
  /** How long a node may take to come back, and a process without peers to finish a checkpoint. */
  private static final Duration GRACE = Duration.ofMinutes(5);

  /** A node that was never seen may be so new that the watch has not shown it yet. */
  private static final Duration NEW_NODE_GRACE = Duration.ofMinutes(1);

  private final PlanContext context;
  private final ObservedPod pod;
  private final Instant since;

  private LostNodePolicy(PlanContext context, ObservedPod pod, Instant since) {
    this.context = context;
    this.pod = pod;
    this.since = since;
  }

  /** Since when a pod's node has been not Ready, or gone. */
  public static Optional<Instant> downSince(PlanContext context, ObservedPod pod) {
    return Optional.ofNullable(
        context
            .observed()
            .nodes()
            .down()
            .getOrDefault(pod.node(), context.recovery().missingNodes().get(pod.node())));
  }

  /** Has an answer once a pod's node has been down long enough to replace the pod. */
  static PolicyResult<Instant> lostSince(PlanContext context, ObservedPod pod) {
    return downSince(context, pod)
        .filter(since -> !pod.gone())
        .map(since -> new LostNodePolicy(context, pod, since).checkLost())
        .orElseGet(PolicyResult::none);
  }

  /**
   * Has an answer once a retired pod may be deleted without waiting for its kubelet.
   *
   * @param hadPeers see {@link LostPodTrainingCheck#hadPeers}
   */
  public static PolicyResult<Instant> mayForceDelete(
      PlanContext context, ObservedPod pod, boolean hadPeers) {
    return downSince(context, pod)
        .map(since -> new LostNodePolicy(context, pod, since).checkForceDelete(hadPeers))
        .orElseGet(PolicyResult::none);
  }

  private PolicyResult<Instant> checkLost() {
    Optional<Duration> timeout = context.job().setting(Setting.LOST_NODE_TIMEOUT);
    if (timeout.isPresent()) {
      return waitUntil(afterToleration(timeout.get()), LostNodeReason::forcedAt);
    }
    // A gang restart stops the peers, and only that makes it safe to force the pod later.
    return checkNodeIsOff()
        .or(
            () ->
                context.job().isInGang(pod.replica())
                    ? waitUntil(afterToleration(GRACE), LostNodeReason::countsAsLostAt)
                    : waitWithoutLimit());
  }

  private PolicyResult<Instant> checkForceDelete(boolean hadPeers) {
    if (context.job().setting(Setting.LOST_NODE_TIMEOUT).isPresent()) {
      return checkLost();
    }
    return checkNodeIsOff()
        .or(
            () ->
                PodStopCheck.hasStopped(context.job(), pod)
                    ? PolicyResult.of(since)
                    : checkPeersHaveStopped(hadPeers));
  }

  private PolicyResult<Instant> checkNodeIsOff() {
    NodeHealth nodes = context.observed().nodes();
    if (!nodes.isMissing(pod.node())) {
      return nodes.isFenced(pod.node()) ? PolicyResult.of(since) : PolicyResult.none();
    }
    Instant due = since.plus(NEW_NODE_GRACE);
    return context.hasPassed(due)
        ? PolicyResult.of(since)
        : pending(LostNodeReason.forcedUnlessNodeAppears(PodLocation.of(pod), NEW_NODE_GRACE))
            .after(List.of(new FollowUp.RequeueAt(due)));
  }

  private PolicyResult<Instant> checkPeersHaveStopped(boolean hadPeers) {
    if (!hadPeers
        || !context.job().isInGang(pod.replica())
        || pod.incarnation().attempt() == context.attempt().number()) {
      return waitWithoutLimit();
    }
    Instant stopped = context.recovery().peersStoppedAt();
    if (stopped == null) {
      return pending(LostNodeReason.forcedAfterPeersStop(PodLocation.of(pod), GRACE));
    }
    return waitUntil(
        afterToleration(Duration.ZERO)
            .map(tolerated -> Collections.max(List.of(tolerated, stopped.plus(GRACE)))),
        LostNodeReason::forcedAt);
  }

  /** Nothing is given up during what looks like a network partition, however long it lasts. */
  private PolicyResult<Instant> waitUntil(
      Optional<Instant> due, BiFunction<PodLocation, Instant, LostNodeReason> reason) {
    if (due.isEmpty() || context.observed().nodes().suggestsPartition()) {
      return waitWithoutLimit();
    }
    return context.hasPassed(due.get())
        ? PolicyResult.of(since)
        : pending(reason.apply(PodLocation.of(pod), due.get()))
            .after(List.of(new FollowUp.RequeueAt(due.get())));
  }

  private PolicyResult<Instant> waitWithoutLimit() {
    NodeHealth nodes = context.observed().nodes();
    return pending(
        nodes.isMissing(pod.node())
            ? LostNodeReason.unlimited(PodLocation.of(pod))
            : LostNodeReason.untilReleased(
                context.job(), PodLocation.of(pod), nodes.suggestsPartition()));
  }

  /** A pod that has ended holds nothing up, so the status does not mention it. */
  private PolicyResult<Instant> pending(LostNodeReason reason) {
    return pod.state().phase().isFinal()
        ? PolicyResult.none()
        : PolicyResult.waiting(List.of(new FollowUp.Pending(reason)));
  }

  /** The end of a timeout, or of the template's toleration if that is longer. Empty for never. */
  private Optional<Instant> afterToleration(Duration timeout) {
    Duration toleration =
        context
            .roleOf(pod.replica())
            .map(role -> role.template().toleration())
            .orElse(Duration.ZERO);
    return Durations.after(since, Durations.max(timeout, toleration));
  }
}
