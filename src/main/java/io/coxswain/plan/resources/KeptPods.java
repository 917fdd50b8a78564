package io.coxswain.plan.resources;

import static java.util.Objects.requireNonNull;

import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.observed.WrapperState;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.InPlaceFailureDetector;
import io.coxswain.plan.failure.LostNodePolicy;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The retired pods that a gang keeps for its next attempt, under {@code restart: in-place}. Every
 * other retired pod is deleted.
 *
 * @param byReplica a replica never has two pods, since their name is fixed
 */
public record KeptPods(Map<Replica, ObservedPod> byReplica) {
  public static final KeptPods NONE = new KeptPods(Map.of());

  /** A kubelet forgets its back-off for a container that has run this long. */
  private static final Duration BACK_OFF_RESET = Duration.ofMinutes(10);

  public static KeptPods of(PlanContext context) {
    // Only a gang restart sets a delay. After a suspension, the pods' nodes are no longer the
    // job's.
    if (context.attempt().delay() == null
        || !context.job().restartMode(context.recovery()).isInPlace()) {
      return NONE;
    }
    Map<String, String> digests = new HashMap<>();
    return new KeptPods(
        context.retiredPods().stream()
            .filter(pod -> hasPlace(context, pod) && isHealthy(context, pod))
            .filter(pod -> isUpToDate(context, pod, digests))
            .collect(
                Collectors.toUnmodifiableMap(
                    ObservedPod::replica, pod -> pod, (one, other) -> one)));
  }

  boolean contains(ObservedPod pod) {
    return of(pod.replica()).filter(kept -> kept.uid().equals(pod.uid())).isPresent();
  }

  Optional<ObservedPod> of(Replica replica) {
    return Optional.ofNullable(byReplica.get(replica));
  }

  /**
   * Whether a kept pod lets the next attempt begin. Its program has stopped, and no command of an
   * earlier attempt can start it again.
   */
  static boolean isReady(PlanContext context, ObservedPod pod) {
    WrapperState wrapper = requireNonNull(pod.wrapper());
    return wrapper.command().attempt() == context.attempt().number()
        && wrapper.isIdle()
        && !(wrapper.awaitsRestart() && (mayMeetBackOff(wrapper) || !wasStoppedByUs(wrapper)));
  }

  /** After any other exit, the kubelet may yet say that it is evicting the pod. */
  private static boolean wasStoppedByUs(WrapperState wrapper) {
    return wrapper.ends().allMatch(end -> end.code() == WrapperState.STOPPED_CODE);
  }

  /** Such a pod waits until its kubelet says how long the back-off is, since it may be too long. */
  private static boolean mayMeetBackOff(WrapperState wrapper) {
    return wrapper.command().run() > 0 && wrapper.ends().anyMatch(KeptPods::wasShort);
  }

  private static boolean wasShort(Termination run) {
    return run.started() == null
        || run.time() == null
        || run.time().isBefore(run.started().plus(BACK_OFF_RESET));
  }

  private static boolean hasPlace(PlanContext context, ObservedPod pod) {
    return pod.incarnation().attempt() < context.attempt().number()
        && context.job().isInGang(pod.replica())
        && context.workload().includes(pod.replica())
        && PodPreconditions.needsPod(context, pod.replica());
  }

  private static boolean isHealthy(PlanContext context, ObservedPod pod) {
    WrapperState wrapper = pod.wrapper();
    return wrapper != null
        && wrapper.canRunAgain()
        && !pod.isDeleting()
        && pod.state().disruption() == null
        && pod.state().kubeletReason() == null
        && LostNodePolicy.downSince(context, pod).isEmpty()
        && !context.recovery().avoidedNodes().contains(pod.node())
        && !InPlaceFailureDetector.lateRestart(context, pod).isPresent();
  }

  /** An edit reaches a job's pods at its next restart. An invalid spec builds no pod to compare. */
  private static boolean isUpToDate(
      PlanContext context, ObservedPod pod, Map<String, String> digestsByRole) {
    if (!context.job().isRunnable()) {
      return true;
    }
    Role role = context.roleOf(pod.replica()).orElseThrow();
    return digestsByRole
        .computeIfAbsent(role.key(), unused -> PodManifest.digestOf(context.job(), role))
        .equals(requireNonNull(pod.wrapper()).digest());
  }
}
