package io.coxswain.history.timeline;

import io.coxswain.model.Replica;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.Workload;

/** The part that a pod plays in its job, which decides when it trains. The names are stored. */
public enum PodPart {
  /** It trains while its own program runs. */
  INDEPENDENT,
  /** It trains while all members of its gang run. */
  GANG_MEMBER,
  /** It starts the training processes inside its workers, as {@code mpirun} does. */
  LAUNCHER,
  /** It is idle unless its launcher trains. */
  LAUNCHED,
  /** It does work that must be complete before the training begins, and never trains. */
  INITIALIZER;

  static PodPart of(Workload workload, Replica replica, boolean inGang) {
    RoleDependencies roles = workload.dependencies();
    if (roles.isLauncher(replica)) {
      return LAUNCHER;
    }
    if (roles.servesLauncher(replica)) {
      return LAUNCHED;
    }
    if (!roles.trains(replica) && roles.startRules().mustCompleteFirst(replica.role())) {
      return INITIALIZER;
    }
    return inGang ? GANG_MEMBER : INDEPENDENT;
  }
}
