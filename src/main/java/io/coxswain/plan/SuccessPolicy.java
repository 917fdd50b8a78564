package io.coxswain.plan;

import static java.util.stream.Collectors.toSet;

import io.coxswain.job.Pod;
import io.coxswain.job.Replica;
import io.coxswain.job.Role;
import io.coxswain.job.State;
import io.coxswain.job.Workload;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Whether the deciding role has done its work. */
final class SuccessPolicy {
  private SuccessPolicy() {}

  /** Success, if the pods that had succeeded by a given time are enough. */
  static Optional<Outcome> metBy(Pass pass, Review review, Instant cutOff) {
    Workload workload = pass.job().workload();
    Role role = workload.role(workload.decider()).orElse(null);
    if (role == null || pass.journal().succeeded().count(role) == 0) {
      return Optional.empty();
    }
    List<Replica> done =
        role.members().stream()
            .filter(replica -> succeededBy(pass, role, replica, cutOff))
            .toList();
    boolean met =
        !done.isEmpty()
            && switch (workload.success()) {
              case ALL -> done.size() == role.replicas();
              case FIRST -> done.get(0).index() == 0;
              case ANY -> true;
              case ANY_THEN_IDLE -> isIdle(pass, review, role);
            };
    if (!met) {
      return Optional.empty();
    }
    String who =
        done.size() == 1
            ? "Pod " + pass.job().id().nameOf(done.get(0))
            : done.size() + " " + role.name() + " pods";
    return Optional.of(new Outcome(State.SUCCEEDED, pass.now(), who + " succeeded", false));
  }

  /** A success stored by an earlier pass came before any failure that this pass is first to see. */
  private static boolean succeededBy(Pass pass, Role role, Replica replica, Instant cutOff) {
    if (!pass.journal().succeeded().contains(replica)) {
      return false;
    }
    boolean stored = pass.job().status().ledger().attempt().succeeded().contains(replica);
    if (stored && pass.journal().held().isEmpty()) {
      return true;
    }
    Instant time =
        pass.children()
            .podOf(replica)
            .flatMap(pod -> Verdicts.exitOf(role, pod))
            .map(Exit::time)
            .orElse(pass.now());
    return !time.isAfter(cutOff);
  }

  private static boolean isIdle(Pass pass, Review review, Role role) {
    Set<Replica> ended = review.setbacks().stream().map(Ending::replica).collect(toSet());
    return pass.children().livePods().stream()
        .map(Pod::replica)
        .noneMatch(replica -> replica.role().equals(role.key()) && !ended.contains(replica));
  }
}
