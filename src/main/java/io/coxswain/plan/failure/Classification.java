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
  public static Classification of(PlanContext context) {
    List<ReplicaResult> judged = new ArrayList<>();
    for (Role role : context.job().workload().roles()) {
      role.members().forEach(replica -> judge(context, role, replica).ifPresent(judged::add));
    }
    judged.sort(ReplicaResult.IN_ORDER);
    List<ReplicaResult> endings =
        KubeletDisruption.ration(context, PodPhaseDelay.settled(context, judged));
    List<ReplicaResult> successes =
        endings.stream().filter(result -> result.is(Verdict.SUCCEEDED)).toList();
    // An invalid spec may misjudge a failure, so the verdict waits for the fix.
    List<ReplicaResult> setbacks =
        context.job().isValid()
            ? endings.stream().filter(result -> !result.is(Verdict.SUCCEEDED)).toList()
            : List.of();
    announce(context, successes, setbacks);
    successes.forEach(result -> keep(context, result));
    FinishTimeoutPolicy.noteDecision(context);
    return new Classification(
        successes,
        setbacks.stream()
            .map(result -> FinishTimeoutPolicy.judge(context, result))
            .map(
                result ->
                    QuickFailurePolicy.judge(
                        context, result, GangMembers.isAffectedBy(context, result)))
            .toList(),
        successes.size() + setbacks.size() < endings.size());
  }

  /** The current pods that have no verdict, not even from this review. */
  public List<ObservedPod> unjudgedPods(PlanContext context) {
    Set<Replica> ended = setbacks.stream().map(ReplicaResult::replica).collect(toSet());
    return context.children().livePods().stream()
        .filter(pod -> !ended.contains(pod.replica()))
        .toList();
  }

  /** Records the end of a replica that is not being replaced. */
  public static void keep(PlanContext context, ReplicaResult result) {
    if (!context.journal().hasEnded(result.replica())) {
      BackoffLimitPolicy.bankContainerRestarts(context, result.replica());
      context.journal().noteEnded(result.replica(), result.is(Verdict.SUCCEEDED));
    }
  }

  private static Optional<ReplicaResult> judge(PlanContext context, Role role, Replica replica) {
    RecoveryStatusBuilder journal = context.journal();
    if (journal.succeeded().contains(replica)) {
      return Optional.empty();
    }
    Optional<ObservedPod> pod = context.children().podOf(replica);
    if (journal.failed().contains(replica)) {
      return journal
          .held()
          .flatMap(held -> pod)
          .flatMap(failed -> lateDisruption(context, role, failed));
    }
    if (pod.isPresent()) {
      return PodClassifier.of(context, role, pod.get());
    }
    if (!journal.launched().contains(replica)) {
      return Optional.empty();
    }
    context.presumeGone(context.job().id().nameOf(replica));
    return Optional.of(PodClassifier.vanished(context, role, replica));
  }

  /** A gang's failures are held for just this: news that shows one of them came from outside. */
  private static Optional<ReplicaResult> lateDisruption(
      PlanContext context, Role role, ObservedPod pod) {
    boolean endIsDated = PodClassifier.exitOf(role, pod).map(PodExit::time).isPresent();
    return PodClassifier.of(context, role, pod)
        .filter(result -> endIsDated && result.is(Verdict.DISRUPTED));
  }

  /** One event for each sort of exit, however many pods there are. */
  private static void announce(
      PlanContext context, List<ReplicaResult> successes, List<ReplicaResult> setbacks) {
    List<ReplicaResult> failures =
        setbacks.stream()
            .filter(
                result ->
                    !result.is(Verdict.DISRUPTED) && !context.journal().hasEnded(result.replica()))
            .toList();
    if (!successes.isEmpty()) {
      context.tell(
          KubernetesEvent.normal(
              "ExitedWithCode",
              successes.get(0).cause() + " with exit code 0" + andOthers(successes)));
    }
    if (!failures.isEmpty()) {
      context.tell(
          KubernetesEvent.normal("ExitedWithCode", failures.get(0).cause() + andOthers(failures)));
    }
  }

  private static String andOthers(List<ReplicaResult> endings) {
    return endings.size() == 1 ? "" : " (and " + Words.count(endings.size() - 1, "other") + ")";
  }
}
