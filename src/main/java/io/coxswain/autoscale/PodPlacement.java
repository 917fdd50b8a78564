package io.coxswain.autoscale;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Where one pod, existing or planned, stands in the accounts of {@link FreeCapacity}. */
final class PodPlacement {
  final PodRequests requests;
  final Instant created;
  final ActivePod.Stage stage;

  /** The name of the node that the pod is bound to, or empty. */
  final String boundTo;

  /** Whether the pod's requests are part of the cluster's load. */
  boolean counted;

  /** The node that the pod is on, or that the plan expects the scheduler to choose. */
  FreeCapacity.@Nullable NodeCapacity node;

  PodPlacement(ActivePod pod) {
    this(pod.requests(), pod.created(), pod.stage(), pod.node());
  }

  /** Stands for a trainer that has no pod yet. */
  PodPlacement(PodRequests requests) {
    this(requests, Instant.MAX, ActivePod.Stage.STARTING, "");
  }

  private PodPlacement(
      PodRequests requests, Instant created, ActivePod.Stage stage, String boundTo) {
    this.requests = requests;
    this.created = created;
    this.stage = stage;
    this.boundTo = boundTo;
  }

  boolean isWaiting() {
    return boundTo.isEmpty();
  }

  boolean isUnschedulable() {
    return stage == ActivePod.Stage.UNSCHEDULABLE;
  }
}
