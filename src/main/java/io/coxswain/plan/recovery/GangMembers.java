package io.coxswain.plan.recovery;

import static java.util.stream.Collectors.toSet;

import io.coxswain.model.Replica;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Phase;
import io.coxswain.model.rules.Verdict;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.DisruptionDetector;
import io.coxswain.plan.failure.ReplicaResult;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Answers questions about a gang's members, the replicas whose loss restarts the whole job. */
public final class GangMembers {
  /** This is longer than Kubernetes takes to report a lost node. */
  private static final Duration RECENT_CRASH = Duration.ofMinutes(2);

  private GangMembers() {}

  /** The replicas among some results whose failure or disruption concerns the whole gang. */
  public static Set<Replica> concerningAll(PlanContext context, List<ReplicaResult> failed) {
    if (failed.isEmpty()) {
      return Set.of();
    }
    List<Replica> notRun =
        context.workload().replicas().stream()
            .filter(
                replica ->
                    context.job().isInGang(replica) && !context.attempt().ran().contains(replica))
            .toList();
    return failed.stream()
        .filter(result -> concernsAll(context, result, notRun))
        .map(ReplicaResult::replica)
        .collect(toSet());
  }

  /** The members that have no verdict yet and may be training. */
  static List<ObservedPod> running(PlanContext context, Classification classification) {
    return classification.survivingPods(context).stream()
        .filter(pod -> context.job().isInGang(pod.replica()) && mayBeRunning(context, pod))
        .toList();
  }

  /**
   * Whether a member's disruption counts as a failure of this attempt, as it does under {@code
   * on-disruption: fail} or past its free limit.
   */
  static boolean failedByDisruption(PlanContext context, Classification classification) {
    AttemptStatus.HeldFailure held = context.attempt().held();
    return (held != null && held.memberDisrupted())
        || classification.failed().stream()
            .anyMatch(
                result ->
                    result.interrupted()
                        && result.countsAsFailure()
                        && context.job().isInGang(result.replica()));
  }

  /** The first running member whose node has stopped being Ready, as a disruption. */
  static Optional<ReplicaResult> firstOnUnreadyNode(
      PlanContext context, Classification classification) {
    if (!DisruptionDetector.areDisruptionsFree(context.job())) {
      return Optional.empty();
    }
    return running(context, classification).stream()
        .flatMap(pod -> DisruptionDetector.onUnreadyNode(context, pod, null).stream())
        .findFirst();
  }

  /**
   * A member whose node is down when training ends. Its loss must cancel its peers' successes, as
   * many programs save a checkpoint and exit with 0 on all ranks when they lose one.
   */
  static Optional<ReplicaResult> lossBeforeSuccess(
      PlanContext context, Classification classification) {
    return !context.attempt().succeeded().isEmpty() && context.hasTrainingEnded()
        ? firstOnUnreadyNode(context, classification)
        : Optional.empty();
  }

  /** A member whose node is down, if training replicas outside the gang have begun to fail. */
  static Optional<ReplicaResult> lossBehindOtherFailures(
      PlanContext context, Classification classification) {
    if (context.observed().nodes().down().isEmpty()) {
      return Optional.empty();
    }
    boolean othersFail =
        classification.failed().stream()
                .anyMatch(
                    result -> result.countsAsFailure() && dependsOnGang(context, result.replica()))
            || context.livePods().stream()
                .anyMatch(pod -> mayHaveCrashedForLostMember(context, pod));
    return othersFail ? firstOnUnreadyNode(context, classification) : Optional.empty();
  }

  /** Whether a training pod outside the gang has just had a container restarted by its kubelet. */
  static boolean mayHaveCrashedForLostMember(PlanContext context, ObservedPod pod) {
    return dependsOnGang(context, pod.replica())
        && pod.state().containers().stream()
            .map(Container::previous)
            .anyMatch(
                crash ->
                    crash != null
                        && crash.time() != null
                        && !context.hasPassed(crash.time().plus(RECENT_CRASH)));
  }

  private static boolean concernsAll(
      PlanContext context, ReplicaResult result, List<Replica> notRun) {
    Replica replica = result.replica();
    if (context.attempt().failed().contains(replica)) {
      // A failure that was being held has turned out to be a disruption.
      return true;
    }
    // An init container that waits for a peer gives up after a while. A gang restart for that would
    // cost the peer its place in the scheduler's queue, so it might never start.
    boolean gaveUpWaiting =
        result.countsAsFailure()
            && context.podOf(replica).filter(GangMembers::failedInInit).isPresent()
            && notRun.stream().anyMatch(peer -> !peer.equals(replica));
    return context.job().isInGang(replica) && !result.is(Verdict.TOLERATED) && !gaveUpWaiting;
  }

  private static boolean dependsOnGang(PlanContext context, Replica replica) {
    return context.job().isGang() && !context.job().isInGang(replica) && context.trains(replica);
  }

  private static boolean failedInInit(ObservedPod pod) {
    return !pod.hasRun()
        && pod.state().initContainers().stream()
            .anyMatch(container -> container.ended() != null && container.ended().failed());
  }

  /** Just after a takeover, the status can know that a pod runs before the cache does. */
  private static boolean mayBeRunning(PlanContext context, ObservedPod pod) {
    Phase phase = pod.state().phase();
    return phase == Phase.RUNNING
        || (phase == Phase.PENDING && context.attempt().ran().contains(pod.replica()));
  }
}
