package io.coxswain.autoscale;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The place of one pod, real or planned, while a plan is worked out. */
final class PodPlacement {
  final PodRequests requests;
  final Instant created;
  final ActivePod.Stage stage;

  /** The node that the pod is bound to, or nothing. */
  final String boundTo;

  /** Whether it is part of the load. */
  boolean counted;

  /** Where it is, or where the plan expects the scheduler to put it. */
  FreeCapacity.@Nullable Room room;

  PodPlacement(ActivePod pod) {
    this(pod.claim(), pod.created(), pod.stage(), pod.node());
  }

  /** For a trainer that has no pod yet. */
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

  boolean wasTurnedAway() {
    return stage == ActivePod.Stage.TURNED_AWAY;
  }
}
