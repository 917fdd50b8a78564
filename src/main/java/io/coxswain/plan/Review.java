package io.coxswain.plan;

import static java.util.stream.Collectors.toSet;

import io.coxswain.job.Notice;
import io.coxswain.job.Pod;
import io.coxswain.job.Replica;
import io.coxswain.job.Role;
import io.coxswain.job.Words;
import io.coxswain.plan.Ending.Verdict;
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
record Review(List<Ending> successes, List<Ending> setbacks, boolean postponed) {

  /** Judges every replica, and records the verdicts that need no restart. */
  static Review of(Pass pass) {
    List<Ending> judged = new ArrayList<>();
    for (Role role : pass.job().workload().roles()) {
      role.members().forEach(replica -> judge(pass, role, replica).ifPresent(judged::add));
    }
    judged.sort(Ending.IN_ORDER);
    List<Ending> endings = Allowance.ration(pass, PhaseLag.settled(pass, judged));
    List<Ending> successes =
        endings.stream().filter(ending -> ending.is(Verdict.SUCCEEDED)).toList();
    // An invalid spec may misjudge a failure, so the verdict waits for the fix.
    List<Ending> setbacks =
        pass.job().isValid()
            ? endings.stream().filter(ending -> !ending.is(Verdict.SUCCEEDED)).toList()
            : List.of();
    announce(pass, successes, setbacks);
    successes.forEach(ending -> keep(pass, ending));
    Completion.noteDecision(pass);
    return new Review(
        successes,
        setbacks.stream()
            .map(ending -> Completion.judge(pass, ending))
            .map(ending -> QuickFailures.judge(pass, ending, Gang.isAffectedBy(pass, ending)))
            .toList(),
        successes.size() + setbacks.size() < endings.size());
  }

  /** The current pods that have no verdict, not even from this review. */
  List<Pod> unjudgedPods(Pass pass) {
    Set<Replica> ended = setbacks.stream().map(Ending::replica).collect(toSet());
    return pass.children().livePods().stream()
        .filter(pod -> !ended.contains(pod.replica()))
        .toList();
  }

  /** Records the end of a replica that is not being replaced. */
  static void keep(Pass pass, Ending ending) {
    if (!pass.journal().hasEnded(ending.replica())) {
      RetryBudget.bankContainerRestarts(pass, ending.replica());
      pass.journal().noteEnded(ending.replica(), ending.is(Verdict.SUCCEEDED));
    }
  }

  private static Optional<Ending> judge(Pass pass, Role role, Replica replica) {
    Journal journal = pass.journal();
    if (journal.succeeded().contains(replica)) {
      return Optional.empty();
    }
    Optional<Pod> pod = pass.children().podOf(replica);
    if (journal.failed().contains(replica)) {
      return journal
          .held()
          .flatMap(held -> pod)
          .flatMap(failed -> lateDisruption(pass, role, failed));
    }
    if (pod.isPresent()) {
      return Verdicts.of(pass, role, pod.get());
    }
    if (!journal.launched().contains(replica)) {
      return Optional.empty();
    }
    pass.presumeGone(pass.job().id().nameOf(replica));
    return Optional.of(Verdicts.vanished(pass, role, replica));
  }

  /** A gang's failures are held for just this: news that shows one of them came from outside. */
  private static Optional<Ending> lateDisruption(Pass pass, Role role, Pod pod) {
    boolean endIsDated = Verdicts.exitOf(role, pod).map(Exit::time).isPresent();
    return Verdicts.of(pass, role, pod)
        .filter(ending -> endIsDated && ending.is(Verdict.DISRUPTED));
  }

  /** One event for each sort of exit, however many pods there are. */
  private static void announce(Pass pass, List<Ending> successes, List<Ending> setbacks) {
    List<Ending> failures =
        setbacks.stream()
            .filter(
                ending ->
                    !ending.is(Verdict.DISRUPTED) && !pass.journal().hasEnded(ending.replica()))
            .toList();
    if (!successes.isEmpty()) {
      pass.tell(
          Notice.normal(
              "ExitedWithCode",
              successes.get(0).cause() + " with exit code 0" + andOthers(successes)));
    }
    if (!failures.isEmpty()) {
      pass.tell(Notice.normal("ExitedWithCode", failures.get(0).cause() + andOthers(failures)));
    }
  }

  private static String andOthers(List<Ending> endings) {
    return endings.size() == 1 ? "" : " (and " + Words.count(endings.size() - 1, "other") + ")";
  }
}
