package io.coxswain.plan.failure;

import static java.util.stream.Collectors.toSet;

import io.coxswain.model.KubernetesEvent;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.failure.ReplicaResult.Verdict;
import io.coxswain.plan.lifecycle.FinishTimeoutPolicy;
import io.coxswain.plan.recovery.BackoffLimitPolicy;
import io.coxswain.plan.recovery.GangMembers;
import io.coxswain.plan.recovery.QuickFailurePolicy;
import io.coxswain.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The pods that have ended since the status was stored, earliest first.
 *
 * @param setbacks those that did not succeed
 * @param postponed there are setbacks whose verdicts wait until the spec is valid again
 */
public record Classification(
    List<ReplicaResult> successes, List<ReplicaResult> setbacks, boolean postponed) {

  /** Judges every replica, and records the verdicts that need no restart. */
  public static Classification of(PlanContext pass) {
    List<ReplicaResult> judged = new ArrayList<>();
    for (Role role : pass.job().workload().roles()) {
      role.members().forEach(replica -> judge(pass, role, replica).ifPresent(judged::add));
    }
    judged.sort(ReplicaResult.IN_ORDER);
    List<ReplicaResult> endings =
        KubeletDisruption.ration(pass, PodPhaseDelay.settled(pass, judged));
    List<ReplicaResult> successes =
        endings.stream().filter(ending -> ending.is(Verdict.SUCCEEDED)).toList();
    // An invalid spec may misjudge a failure, so the verdict waits for the fix.
    List<ReplicaResult> setbacks =
        pass.job().isValid()
            ? endings.stream().filter(ending -> !ending.is(Verdict.SUCCEEDED)).toList()
            : List.of();
    announce(pass, successes, setbacks);
    successes.forEach(ending -> keep(pass, ending));
    FinishTimeoutPolicy.noteDecision(pass);
    return new Classification(
        successes,
        setbacks.stream()
            .map(ending -> FinishTimeoutPolicy.judge(pass, ending))
            .map(
                ending ->
                    QuickFailurePolicy.judge(pass, ending, GangMembers.isAffectedBy(pass, ending)))
            .toList(),
        successes.size() + setbacks.size() < endings.size());
  }

  /** The current pods that have no verdict, not even from this review. */
  public List<ObservedPod> unjudgedPods(PlanContext pass) {
    Set<Replica> ended = setbacks.stream().map(ReplicaResult::replica).collect(toSet());
    return pass.children().livePods().stream()
        .filter(pod -> !ended.contains(pod.replica()))
        .toList();
  }

  /** Records the end of a replica that is not being replaced. */
  public static void keep(PlanContext pass, ReplicaResult ending) {
    if (!pass.journal().hasEnded(ending.replica())) {
      BackoffLimitPolicy.bankContainerRestarts(pass, ending.replica());
      pass.journal().noteEnded(ending.replica(), ending.is(Verdict.SUCCEEDED));
    }
  }

  private static Optional<ReplicaResult> judge(PlanContext pass, Role role, Replica replica) {
    RecoveryStatusBuilder journal = pass.journal();
    if (journal.succeeded().contains(replica)) {
      return Optional.empty();
    }
    Optional<ObservedPod> pod = pass.children().podOf(replica);
    if (journal.failed().contains(replica)) {
      return journal
          .held()
          .flatMap(held -> pod)
          .flatMap(failed -> lateDisruption(pass, role, failed));
    }
    if (pod.isPresent()) {
      return PodClassifier.of(pass, role, pod.get());
    }
    if (!journal.launched().contains(replica)) {
      return Optional.empty();
    }
    pass.presumeGone(pass.job().id().nameOf(replica));
    return Optional.of(PodClassifier.vanished(pass, role, replica));
  }

  /** A gang's failures are held for just this: news that shows one of them came from outside. */
  private static Optional<ReplicaResult> lateDisruption(
      PlanContext pass, Role role, ObservedPod pod) {
    boolean endIsDated = PodClassifier.exitOf(role, pod).map(PodExit::time).isPresent();
    return PodClassifier.of(pass, role, pod)
        .filter(ending -> endIsDated && ending.is(Verdict.DISRUPTED));
  }

  /** One event for each sort of exit, however many pods there are. */
  private static void announce(
      PlanContext pass, List<ReplicaResult> successes, List<ReplicaResult> setbacks) {
    List<ReplicaResult> failures =
        setbacks.stream()
            .filter(
                ending ->
                    !ending.is(Verdict.DISRUPTED) && !pass.journal().hasEnded(ending.replica()))
            .toList();
    if (!successes.isEmpty()) {
      pass.tell(
          KubernetesEvent.normal(
              "ExitedWithCode",
              successes.get(0).cause() + " with exit code 0" + andOthers(successes)));
    }
    if (!failures.isEmpty()) {
      pass.tell(
          KubernetesEvent.normal("ExitedWithCode", failures.get(0).cause() + andOthers(failures)));
    }
  }

  private static String andOthers(List<ReplicaResult> endings) {
    return endings.size() == 1 ? "" : " (and " + Words.count(endings.size() - 1, "other") + ")";
  }
}
