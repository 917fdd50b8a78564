package io.coxswain.plan;

import static java.util.stream.Collectors.toSet;

import io.coxswain.job.Attempt.Lineage;
import io.coxswain.job.Job;
import io.coxswain.job.Replica;
import io.coxswain.job.Role;
import java.util.List;
import java.util.Set;

/**
 * The replicas that have not run yet in this attempt. They are found once a pass, because all
 * replicas of a wide job may fail together, and each failure asks about them.
 *
 * @param members those of the gang
 * @param untried the training replicas that are due to start and have never failed
 */
record LateReplicas(List<Replica> members, List<Replica> untried) {

  static LateReplicas of(Pass pass) {
    Job job = pass.job();
    Journal journal = pass.journal();
    Set<String> due = StartOrder.openRoles(pass).stream().map(Role::key).collect(toSet());
    List<Replica> late =
        job.workload().replicas().stream()
            .filter(replica -> !journal.ran().contains(replica))
            .toList();
    return new LateReplicas(
        late.stream().filter(job::isInGang).toList(),
        late.stream()
            .filter(
                replica -> due.contains(replica.role()) && job.workload().rules().trains(replica))
            .filter(replica -> journal.lineageOf(replica).equals(Lineage.FIRST))
            .toList());
  }

  boolean hasMemberBeside(Replica replica) {
    return members.stream().anyMatch(peer -> !peer.equals(replica));
  }

  /**
   * A peer that has itself failed is not merely late, or a job whose pods all fail would never end.
   */
  boolean hasUntriedBeside(Replica replica) {
    return untried.stream().anyMatch(peer -> !peer.equals(replica));
  }
}
