package io.coxswain.plan.recovery;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobState;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.DisruptionDetector;
import io.coxswain.plan.failure.PodClassifier;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.failure.ReplicaResult.Verdict;
import io.coxswain.plan.lifecycle.StartOrderPolicy;
import io.coxswain.plan.status.StateResolver;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Questions about the replicas whose loss restarts the whole job. */
public final class GangMembers {
  /**
   * A member that ends before its peers' pods can be created looks like such a loss, again and
   * again.
   */
  private static final int UNRECORDED_LOSSES = 2;

  /** Longer than Kubernetes takes to report a lost node. */
  private static final Duration RECENT = Duration.ofMinutes(2);

  private GangMembers() {}

  /** Whether a setback concerns all replicas, or only its own. */
  public static boolean isAffectedBy(PlanContext context, ReplicaResult result) {
    if (context.journal().failed().contains(result.replica())) {
      // A failure that was being held has turned out to be a disruption.
      return true;
    }
    return context.job().isInGang(result.replica())
        && !result.is(Verdict.TOLERATED)
        && !gaveUpWaiting(context, result);
  }

  /** The members that have no verdict yet and may be training. */
  static List<ObservedPod> runningMembers(PlanContext context, Classification review) {
    return review.unjudgedPods(context).stream()
        .filter(pod -> context.job().isInGang(pod.replica()) && mayBeRunning(context, pod))
        .toList();
  }

  /** The first of some pods whose node has stopped being Ready, as a disruption. */
  static Optional<ReplicaResult> firstCutOff(PlanContext context, List<ObservedPod> pods) {
    return DisruptionDetector.areFree(context.job())
        ? pods.stream()
            .flatMap(pod -> DisruptionDetector.cutOff(context, pod, null).stream())
            .findFirst()
        : Optional.empty();
  }

  /**
   * A loss that has no verdict, but must not let a success stand. Many programs save a checkpoint
   * and exit with 0 on all ranks when they lose one.
   */
  static Optional<ReplicaResult> lossBeforeSuccess(PlanContext context, Classification review) {
    if (context.journal().succeeded().isEmpty()) {
      return Optional.empty();
    }
    return unrecordedLoss(context)
        .or(
            () ->
                context
                    .journal()
                    .decidedAt()
                    .flatMap(unused -> firstCutOff(context, runningMembers(context, review))));
  }

  /** A member whose node is down, if replicas that restart alone have begun to fail. */
  static Optional<ReplicaResult> lossThatOthersFailOf(PlanContext context, Classification review) {
    if (context.observed().nodes().down().isEmpty()) {
      return Optional.empty();
    }
    boolean othersFail =
        review.setbacks().stream()
                .anyMatch(result -> result.isFailure() && dependsOnGang(context, result.replica()))
            || context.children().livePods().stream()
                .anyMatch(pod -> mayHaveCrashedOfLoss(context, pod));
    return othersFail ? firstCutOff(context, runningMembers(context, review)) : Optional.empty();
  }

  /** Whether a pod that trains beside the gang has just been restarted by its kubelet. */
  static boolean mayHaveCrashedOfLoss(PlanContext context, ObservedPod pod) {
    return dependsOnGang(context, pod.replica())
        && pod.state().containers().stream()
            .map(PodState.Container::previous)
            .anyMatch(
                crash ->
                    crash != null
                        && crash.time() != null
                        && crash.time().plus(RECENT).isAfter(context.now()));
  }

  private static boolean dependsOnGang(PlanContext context, Replica replica) {
    Job job = context.job();
    return job.isGang() && !job.isInGang(replica) && job.workload().dependencies().trains(replica);
  }

  /**
   * Pods are created before the status lists them. If no operator ran from then until a member had
   * succeeded, a member with no pod has most likely had one and lost it.
   */
  private static Optional<ReplicaResult> unrecordedLoss(PlanContext context) {
    AttemptStatus stored = context.job().status().recovery().attempt();
    if (!stored.ran().isEmpty()
        || context.observed().refusal() != null
        || !StartOrderPolicy.orderOf(context.job()).isEmpty()
        || context.job().status().state() == JobState.RUNNING
        || !DisruptionDetector.areFree(context.job())
        || context
            .journal()
            .attemptDelay()
            .filter(delay -> delay.streak() > UNRECORDED_LOSSES)
            .isPresent()) {
      return Optional.empty();
    }
    for (Role role : context.job().workload().roles()) {
      for (Replica replica : role.members()) {
        if (context.job().isInGang(replica) && hasNoTrace(context, replica)) {
          context.presumeGone(context.job().id().nameOf(replica));
          return Optional.of(PodClassifier.vanished(context, role, replica));
        }
      }
    }
    return Optional.empty();
  }

  private static boolean hasNoTrace(PlanContext context, Replica replica) {
    RecoveryStatusBuilder journal = context.journal();
    return !journal.launched().contains(replica)
        && !journal.hasEnded(replica)
        && journal.delayOf(replica).isEmpty();
  }

  /**
   * An init container that waits for a peer gives up after a while. Restarting everything for that
   * would cost the peer its place in the scheduler's queue, so it might never start.
   */
  private static boolean gaveUpWaiting(PlanContext context, ReplicaResult result) {
    boolean initFailed =
        result.isFailure()
            && context
                .children()
                .podOf(result.replica())
                .filter(GangMembers::failedInInit)
                .isPresent();
    return initFailed && context.late().hasMemberBeside(result.replica());
  }

  private static boolean failedInInit(ObservedPod pod) {
    return !StateResolver.hasRun(pod)
        && pod.state().initContainers().stream()
            .anyMatch(container -> container.ended() != null && container.ended().failed());
  }

  /** Just after a takeover, the status can know more than the cache. */
  private static boolean mayBeRunning(PlanContext context, ObservedPod pod) {
    PodState.Phase phase = pod.state().phase();
    return phase == PodState.Phase.RUNNING
        || (phase == PodState.Phase.PENDING && context.journal().ran().contains(pod.replica()));
  }
}
