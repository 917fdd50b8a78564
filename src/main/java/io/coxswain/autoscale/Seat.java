package io.coxswain.autoscale;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The place of one pod, real or planned, while a plan is worked out. */
final class Seat {
  final Claim claim;
  final Instant created;
  final Tenant.Stage stage;

  /** The node that the pod is bound to, or nothing. */
  final String boundTo;

  /** Whether it is part of the load. */
  boolean counted;

  /** Where it is, or where the plan expects the scheduler to put it. */
  Floor.@Nullable Room room;

  Seat(Tenant pod) {
    this(pod.claim(), pod.created(), pod.stage(), pod.node());
  }

  /** For a trainer that has no pod yet. */
  Seat(Claim claim) {
    this(claim, Instant.MAX, Tenant.Stage.STARTING, "");
  }

  private Seat(Claim claim, Instant created, Tenant.Stage stage, String boundTo) {
    this.claim = claim;
    this.created = created;
    this.stage = stage;
    this.boundTo = boundTo;
  }

  boolean isWaiting() {
    return boundTo.isEmpty();
  }

  boolean wasTurnedAway() {
    return stage == Tenant.Stage.TURNED_AWAY;
  }
}
