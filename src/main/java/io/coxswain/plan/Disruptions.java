package io.coxswain.plan;

import io.coxswain.job.Job;
import io.coxswain.job.Pod;
import io.coxswain.job.PodState;
import io.coxswain.job.PodState.Remark;
import io.coxswain.job.Setting;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells a pod that was taken from the job apart from one that ended by itself. */
final class Disruptions {
  /** A kubelet stamps its own mark only once it has stopped all of the pod's containers. */
  private static final Duration KUBELET_DELAY = Duration.ofMinutes(1);

  private static final int KILLED = 137;

  private Disruptions() {}

  /** What happened to a pod, if it was disrupted. The exit is null if it has not ended. */
  static Optional<String> of(Pass pass, Pod pod, @Nullable Exit exit) {
    return marked(pod, exit)
        .or(
            () ->
                LostNodes.lostSince(pass, pod)
                    .filter(since -> precedes(since, exit))
                    .map(since -> "was lost with its node"))
        .or(() -> endedOnLostNode(pass, pod, exit))
        .or(
            () ->
                deletedWhileLive(pod, exit)
                    ? Optional.of("was deleted before it ended")
                    : Optional.empty())
        .or(() -> pod.gone() && exit == null ? Optional.of("vanished") : Optional.empty());
  }

  /** Evicting a pod that has already ended marks it too, so the time of the mark matters. */
  static Optional<String> marked(Pod pod, @Nullable Exit exit) {
    Remark mark = pod.state().disruption();
    boolean inTime = mark != null && precedes(earliestTimeOf(mark, pod), exit);
    if ((Allowance.wasEvictedForPressure(pod) && (mark == null || inTime))
        || Allowance.wasRefused(pod)) {
      return Optional.of("was disrupted (" + pod.state().verdict() + ")");
    }
    if (Allowance.wasLostInReboot(pod)) {
      return Optional.of("was lost when its node or its container runtime restarted");
    }
    return inTime ? Optional.of("was disrupted (" + mark + ")") : Optional.empty();
  }

  /** A gang need not wait out the timeout to know why a peer fell silent. */
  static Optional<Ending> cutOff(Pass pass, Pod pod, @Nullable Exit exit) {
    return LostNodes.downSince(pass, pod)
        .filter(since -> precedes(since, exit))
        .map(
            since ->
                Verdicts.ending(
                    pass,
                    Ending.Verdict.DISRUPTED,
                    pod,
                    exit,
                    "was cut off when its node stopped being Ready"));
  }

  static boolean areFree(Job job) {
    return job.setting(Setting.ON_DISRUPTION) == Setting.OnDisruption.REPLACE;
  }

  static boolean isByKubelet(Remark mark) {
    return mark.reason().equals("TerminationByKubelet");
  }

  /**
   * A node that shuts down stops being Ready and then stops its pods. A program may answer that
   * with exit code 0, and the kubelet's mark can come late or never.
   */
  private static Optional<String> endedOnLostNode(Pass pass, Pod pod, @Nullable Exit exit) {
    return Optional.ofNullable(pass.seen().nodes().down().get(pod.node()))
        .filter(since -> exit != null && precedes(since, exit))
        .map(since -> "ended after its node stopped being Ready");
  }

  /** A sidecar may have used the whole grace period, however long that is, before the mark came. */
  private static @Nullable Instant earliestTimeOf(Remark mark, Pod pod) {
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

  private static boolean deletedWhileLive(Pod pod, @Nullable Exit exit) {
    Pod.Deletion deletion = pod.deletion();
    if (deletion == null || exit == null) {
      return deletion != null;
    }
    if (deletion.interrupted() != null) {
      return false; // the exit was read from that very state, so it came first
    }
    // Nobody was watching. Within one second, a grace period shows that the pod was still live.
    return deletion.graceful()
        ? precedes(deletion.requested(), exit)
        : exit.time() != null && deletion.requested().isBefore(exit.time());
  }

  private static boolean precedes(@Nullable Instant time, @Nullable Exit exit) {
    return time == null || exit == null || exit.time() == null || !time.isAfter(exit.time());
  }
}
