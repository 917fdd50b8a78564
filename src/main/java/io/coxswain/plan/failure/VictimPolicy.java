package io.coxswain.plan.failure;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import io.coxswain.model.Replica;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.reason.FailureReason;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Says where to look when a pod failed only because it lost a peer. */
public final class VictimPolicy {
  /** Containers that exit within this time of each other probably do so for one reason. */
  public static final Duration SAME_FAILURE = Duration.ofMinutes(1);

  private VictimPolicy() {}

  /** The exit of a peer that explains a victim's, or else the given exit. */
  public static ContainerExit culpritOf(PlanContext context, ContainerExit exit) {
    if (!exit.isVictim()) {
      return exit;
    }
    return context.livePods().stream()
        .filter(pod -> context.trains(pod.replica()))
        .flatMap(pod -> ContainerExit.latestOf(context, pod).stream())
        .filter(
            peer ->
                !peer.isVictim()
                    && !peer.succeeded()
                    && Duration.between(peer.time(), exit.time()).abs().compareTo(SAME_FAILURE)
                        <= 0)
        .min(
            comparing((ContainerExit peer) -> peer.reason().error() == null)
                .thenComparing(ContainerExit::time))
        .orElse(exit);
  }

  /** The results, with each victim's reason pointing at the likelier causes. */
  public static List<ReplicaResult> pointAtSuspects(
      PlanContext context, List<ReplicaResult> failed) {
    if (failed.stream().noneMatch(ReplicaResult::isVictim)) {
      return failed;
    }
    List<String> culprits =
        failed.stream()
            .filter(result -> !result.isVictim() && context.trains(result.replica()))
            .map(result -> result.pod().name())
            .toList();
    List<String> suspects = culprits.isEmpty() ? replicasThatDidNotFail(context, failed) : culprits;
    return failed.stream()
        .map(
            result ->
                result.isVictim() && result.countsAsFailure() && !suspects.isEmpty()
                    ? result.withReason(
                        new FailureReason.Victim(result.reason(), suspects, !culprits.isEmpty()))
                    : result)
        .toList();
  }

  /**
   * One that never started or has already exited explains more than one that runs, so it goes
   * first.
   */
  private static List<String> replicasThatDidNotFail(
      PlanContext context, List<ReplicaResult> failed) {
    Set<Replica> victims = failed.stream().map(ReplicaResult::replica).collect(toSet());
    return context.workload().replicas().stream()
        .filter(
            replica ->
                context.trains(replica)
                    && !victims.contains(replica)
                    && !context.attempt().failed().contains(replica))
        .sorted(
            comparing(replica -> context.podOf(replica).filter(ObservedPod::isRunning).isPresent()))
        .map(context.job().id()::nameOf)
        .toList();
  }
}
