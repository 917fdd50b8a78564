package io.coxswain.plan.failure;

import io.coxswain.model.Job;
import io.coxswain.model.Setting;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.PodState.Diagnostic;
import io.coxswain.plan.context.PlanContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells a pod that was taken from the job apart from one that ended by itself. */
public final class DisruptionDetector {
  /** A kubelet stamps its own mark only once it has stopped all of the pod's containers. */
  private static final Duration KUBELET_DELAY = Duration.ofMinutes(1);

  private static final int KILLED = 137;

  private DisruptionDetector() {}

  /** What happened to a pod, if it was disrupted. The exit is null if it has not ended. */
  static Optional<String> of(PlanContext context, ObservedPod pod, @Nullable PodExit exit) {
    return marked(pod, exit)
        .or(
            () ->
                LostNodePolicy.lostSince(context, pod)
                    .filter(since -> precedes(since, exit))
                    .map(since -> "was lost with its node"))
        .or(() -> endedOnLostNode(context, pod, exit))
        .or(
            () ->
                deletedWhileLive(pod, exit)
                    ? Optional.of("was deleted before it ended")
                    : Optional.empty())
        .or(() -> pod.gone() && exit == null ? Optional.of("vanished") : Optional.empty());
  }

  /** Evicting a pod that has already ended marks it too, so the time of the mark matters. */
  public static Optional<String> marked(ObservedPod pod, @Nullable PodExit exit) {
    Diagnostic mark = pod.state().disruption();
    boolean inTime = mark != null && precedes(earliestTimeOf(mark, pod), exit);
    if ((KubeletDisruption.wasEvictedForPressure(pod) && (mark == null || inTime))
        || KubeletDisruption.wasRefused(pod)) {
      return Optional.of("was disrupted (" + pod.state().kubeletReason() + ")");
    }
    if (KubeletDisruption.wasLostInReboot(pod)) {
      return Optional.of("was lost when its node or its container runtime restarted");
    }
    return inTime ? Optional.of("was disrupted (" + mark + ")") : Optional.empty();
  }

  /** A gang need not wait out the timeout to know why a peer fell silent. */
  public static Optional<ReplicaResult> cutOff(
      PlanContext context, ObservedPod pod, @Nullable PodExit exit) {
    return LostNodePolicy.downSince(context, pod)
        .filter(since -> precedes(since, exit))
        .map(
            since ->
                PodClassifier.ending(
                    context,
                    ReplicaResult.Verdict.DISRUPTED,
                    pod,
                    exit,
                    "was cut off when its node stopped being Ready"));
  }

  public static boolean areFree(Job job) {
    return job.setting(Setting.ON_DISRUPTION) == Setting.OnDisruption.REPLACE;
  }

  static boolean isByKubelet(Diagnostic mark) {
    return mark.reason().equals("TerminationByKubelet");
  }

  /**
   * A node that shuts down stops being Ready and then stops its pods. A program may answer that
   * with exit code 0, and the kubelet's mark can come late or never.
   */
  private static Optional<String> endedOnLostNode(
      PlanContext context, ObservedPod pod, @Nullable PodExit exit) {
    return Optional.ofNullable(context.observed().nodes().down().get(pod.node()))
        .filter(since -> exit != null && precedes(since, exit))
        .map(since -> "ended after its node stopped being Ready");
  }

  /** A sidecar may have used the whole grace period, however long that is, before the mark came. */
  private static @Nullable Instant earliestTimeOf(Diagnostic mark, ObservedPod pod) {
    Instant marked = mark.time();
    if (marked == null || !isByKubelet(mark)) {
      return marked;
    }
    boolean killedJustBefore =
        pod.state().allContainers().stream()
            .map(PodState.Container::ended)
            .anyMatch(
                end ->
                    end != null
                        && end.code() == KILLED
                        && end.time() != null
                        && !end.time().isBefore(marked.minus(KUBELET_DELAY)));
    return killedJustBefore ? null : marked.minus(KUBELET_DELAY);
  }

  private static boolean deletedWhileLive(ObservedPod pod, @Nullable PodExit exit) {
    ObservedPod.Deletion deletion = pod.deletion();
    if (deletion == null || exit == null) {
      return deletion != null;
    }
    if (deletion.stateAtRequest() != null) {
      return false; // the exit was read from that very state, so it came first
    }
    // Nobody was watching. Within one second, a grace period shows that the pod was still live.
    return deletion.graceful()
        ? precedes(deletion.requested(), exit)
        : exit.time() != null && deletion.requested().isBefore(exit.time());
  }

  private static boolean precedes(@Nullable Instant time, @Nullable PodExit exit) {
    return time == null || exit == null || exit.time() == null || !time.isAfter(exit.time());
  }
}
