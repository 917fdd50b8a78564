package io.coxswain.plan.failure;

import io.coxswain.model.Job;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Diagnostic;
import io.coxswain.model.rules.Verdict;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.reason.PodEndReason;
import io.coxswain.plan.reason.PodEndReason.Loss;
import io.coxswain.plan.reason.PodLocation;
import io.coxswain.plan.reason.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells a pod that was taken from its job apart from one that ended by itself. In each method, the
 * exit is null if the pod has not ended.
 */
public final class DisruptionDetector {
  /** A kubelet sets DisruptionTarget only once it has stopped all of the pod's containers. */
  private static final Duration KUBELET_DELAY = Duration.ofMinutes(1);

  private static final int SIGKILL_EXIT_CODE = 137;

  private DisruptionDetector() {}

  /** Whether a disruption costs no retry, which is the default of {@code on-disruption}. */
  public static boolean areDisruptionsFree(Job job) {
    return job.setting(Setting.ON_DISRUPTION) == Setting.OnDisruption.REPLACE;
  }

  /** What disrupted a pod, if anything did. */
  static PolicyResult<Reason> detect(PlanContext context, ObservedPod pod, @Nullable PodExit exit) {
    return PolicyResult.from(fromStatus(pod, exit))
        .or(
            () ->
                LostNodePolicy.lostSince(context, pod)
                    .filter(since -> precedes(since, exit))
                    .map(since -> lost(pod, Loss.NODE_LOST)))
        .or(() -> PolicyResult.from(otherLoss(context, pod, exit).map(loss -> lost(pod, loss))));
  }

  /**
   * The disruption that a pod's status reports. Evicting a pod that has already ended also sets
   * DisruptionTarget, so the condition counts only if it came before the exit.
   */
  public static Optional<Reason> fromStatus(ObservedPod pod, @Nullable PodExit exit) {
    Diagnostic condition = pod.state().disruption();
    Diagnostic kubeletReason = pod.state().kubeletReason();
    boolean inTime = condition != null && precedes(earliestTimeOf(condition, pod), exit);
    if (kubeletReason != null
        && KubeletDisruption.wasEvictedForPressure(pod)
        && (condition == null || inTime)) {
      return disrupted(pod, ReasonCode.NODE_PRESSURE, kubeletReason);
    }
    if (kubeletReason != null && KubeletDisruption.wasRejected(pod)) {
      return disrupted(pod, ReasonCode.POD_REJECTED, kubeletReason);
    }
    if (KubeletDisruption.wasLostInReboot(pod)) {
      return Optional.of(lost(pod, Loss.NODE_RESTARTED));
    }
    return condition != null && inTime
        ? disrupted(pod, codeOf(condition), condition)
        : Optional.empty();
  }

  /**
   * A pod whose node has stopped being Ready, as a disruption. This does not wait for {@code
   * lost-node-timeout}: it explains why the pod's peers have already failed.
   */
  public static Optional<ReplicaResult> onUnreadyNode(
      PlanContext context, ObservedPod pod, @Nullable PodExit exit) {
    return LostNodePolicy.downSince(context, pod)
        .filter(since -> precedes(since, exit))
        .map(
            since ->
                new ReplicaResult(
                    Verdict.DISRUPTED, pod, context.now(), lost(pod, Loss.NODE_UNREACHABLE)));
  }

  static boolean isByKubelet(Diagnostic condition) {
    return condition.reason().equals("TerminationByKubelet");
  }

  private static Optional<Loss> otherLoss(
      PlanContext context, ObservedPod pod, @Nullable PodExit exit) {
    // A node that shuts down first stops being Ready and then stops its pods. A program may answer
    // that with exit code 0, and DisruptionTarget can come late or never.
    Instant nodeDown = context.observed().nodes().down().get(pod.node());
    if (nodeDown != null && exit != null && precedes(nodeDown, exit)) {
      return Optional.of(Loss.ENDED_ON_UNREADY_NODE);
    }
    if (wasDeletedWhileLive(pod, exit)) {
      return Optional.of(Loss.DELETED);
    }
    return pod.gone() && exit == null ? Optional.of(Loss.VANISHED) : Optional.empty();
  }

  private static ReasonCode codeOf(Diagnostic condition) {
    return switch (condition.reason()) {
      case "PreemptionByScheduler" -> ReasonCode.PREEMPTED;
      case "EvictionByEvictionAPI", "DeletionByTaintManager" -> ReasonCode.EVICTED;
      default -> ReasonCode.DISRUPTED;
    };
  }

  /**
   * The earliest time at which the disruption may have begun, or null if it may be any. If a
   * container was killed just before a kubelet set the condition, it used the whole grace period,
   * and that can be of any length.
   */
  private static @Nullable Instant earliestTimeOf(Diagnostic condition, ObservedPod pod) {
    Instant set = condition.time();
    if (set == null || !isByKubelet(condition)) {
      return set;
    }
    Instant earliest = set.minus(KUBELET_DELAY);
    boolean killedJustBefore =
        pod.state().allContainers().stream()
            .map(Container::ended)
            .anyMatch(
                end ->
                    end != null
                        && end.code() == SIGKILL_EXIT_CODE
                        && end.time() != null
                        && !end.time().isBefore(earliest));
    return killedJustBefore ? null : earliest;
  }

  private static boolean wasDeletedWhileLive(ObservedPod pod, @Nullable PodExit exit) {
    ObservedPod.Deletion deletion = pod.deletion();
    if (deletion == null || exit == null) {
      return deletion != null;
    }
    if (deletion.stateAtRequest() != null) {
      // The exit was read from the status at the time of the request, so it came first.
      return false;
    }
    // No operator saw the request, so only the times are left. If both fall in the same second, a
    // grace period shows that the API server still took the pod to be live.
    return deletion.graceful()
        ? precedes(deletion.requested(), exit)
        : exit.time() != null && deletion.requested().isBefore(exit.time());
  }

  /**
   * Whether a time is no later than the exit. If either is unknown, the pod counts as disrupted.
   */
  private static boolean precedes(@Nullable Instant time, @Nullable PodExit exit) {
    return time == null || exit == null || exit.time() == null || !time.isAfter(exit.time());
  }

  private static Optional<Reason> disrupted(
      ObservedPod pod, ReasonCode code, Diagnostic diagnostic) {
    return Optional.of(new PodEndReason.Disrupted(PodLocation.of(pod), code, diagnostic));
  }

  private static Reason lost(ObservedPod pod, Loss loss) {
    return new PodEndReason.Lost(PodLocation.of(pod), loss);
  }
}
