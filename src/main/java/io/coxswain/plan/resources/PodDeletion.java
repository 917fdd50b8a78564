package io.coxswain.plan.resources;

import io.coxswain.model.ChildKind;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.WrapperState;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.failure.LostNodePolicy;
import io.coxswain.plan.failure.LostPodTrainingCheck;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Plans the deletion of the retired pods that are not kept for a restart in place. */
public final class PodDeletion {
  private PodDeletion() {}

  public static ChildChanges plan(PlanContext context, KeptPods kept) {
    List<ObservedPod> retired =
        context.retiredPods().stream().filter(pod -> !kept.contains(pod)).toList();
    if (retired.isEmpty()) {
      return ChildChanges.NONE;
    }
    boolean hadPeers = LostPodTrainingCheck.of(context).hadPeers();
    return ChildChanges.concat(
        retired.stream().map(pod -> delete(context, pod, hadPeers)).toList());
  }

  /** A graceful delete waits for the kubelet, so on a lost node only a forced one ends. */
  private static ChildChanges delete(PlanContext context, ObservedPod pod, boolean hadPeers) {
    if (pod.deletion() != null && !pod.deletion().graceful()) {
      return ChildChanges.NONE;
    }
    PolicyResult<Instant> force = LostNodePolicy.mayForceDelete(context, pod, hadPeers);
    if (!force.isPresent() && pod.isDeleting()) {
      return new ChildChanges(List.of(), force.followUps());
    }
    Duration grace =
        force.isPresent() ? Duration.ZERO : RestartGrace.forDelete(context, pod).orElse(null);
    // A pod with a wrapper may have joined the next attempt by the time that the delete lands.
    WrapperState wrapper = pod.wrapper();
    long version = wrapper == null || pod.isDeleting() ? 0 : wrapper.podVersion();
    return new ChildChanges(
        List.of(new ChildAction.Delete(ChildKind.POD, pod.name(), pod.uid(), grace, version)),
        force.followUps());
  }
}
