package io.coxswain.plan.failure;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PodStopCheck;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * Whether the pods of an earlier attempt that are on lost nodes can still be training. They cannot
 * if they had a peer elsewhere and that peer has stopped.
 *
 * @param hadPeers some of the attempt's training pods were on other nodes. If all were lost
 *     together, they may still reach each other
 * @param peersStopped all the pods on other nodes have stopped
 */
public record LostPodTrainingCheck(boolean hadPeers, boolean peersStopped) {

  public static LostPodTrainingCheck of(PlanContext context) {
    List<ObservedPod> running =
        context.retiredPods().stream()
            .filter(pod -> pod.incarnation().attempt() < context.attempt().number())
            .filter(pod -> !PodStopCheck.hasStopped(context.job(), pod))
            .toList();
    List<ObservedPod> onLostNodes =
        running.stream().filter(pod -> LostNodePolicy.downSince(context, pod).isPresent()).toList();
    long training = onLostNodes.stream().map(ObservedPod::replica).filter(context::trains).count();
    boolean hadPeers = training > 0 && training < context.attempt().previousSize();
    return new LostPodTrainingCheck(hadPeers, hadPeers && onLostNodes.size() == running.size());
  }

  /**
   * Stores since when the peers have been stopped, so that the wait outlives an operator's crash.
   */
  public static PlanContext recordStopTime(PlanContext context) {
    Instant stored = context.recovery().peersStoppedAt();
    Instant time = of(context).peersStopped() ? requireNonNullElse(stored, context.now()) : null;
    return Objects.equals(stored, time)
        ? context
        : context.update(status -> status.setPeersStoppedAt(time));
  }
}
