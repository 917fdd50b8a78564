package io.coxswain.plan;

import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.rules.Verdict;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.ContainerExit;
import io.coxswain.plan.failure.DiagnosisWait;
import io.coxswain.plan.failure.FreeDisruptionLimit;
import io.coxswain.plan.failure.LauncherPolicy;
import io.coxswain.plan.failure.PodClassifier;
import io.coxswain.plan.failure.PodPhaseDelay;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.progress.JobProgress;
import io.coxswain.plan.progress.LastStepWait;
import io.coxswain.plan.recovery.RequestedRestart;
import java.util.ArrayList;
import java.util.List;

/** The first phase: which pods have ended since the status was stored, and why. */
final class ClassifyPhase {
  private ClassifyPhase() {}

  static Classification run(PlanContext context) {
    if (context.job().runPolicy().suspend() || RequestedRestart.isDue(context.job())) {
      // Suspending or restarting a job retires all its pods, so it does not matter how they end.
      return Classification.EMPTY;
    }
    List<ReplicaResult> found = new ArrayList<>();
    List<FollowUp> followUps = new ArrayList<>();
    for (Role role : context.workload().roles()) {
      for (Replica replica : role.members()) {
        PolicyResult<ReplicaResult> result = PodClassifier.classify(context, role, replica);
        result.value().ifPresent(found::add);
        followUps.addAll(result.followUps());
      }
    }
    found.sort(ReplicaResult.EARLIEST_FIRST);
    PolicyResult<List<ReplicaResult>> related = LauncherPolicy.reclassify(context, found);
    List<ReplicaResult> ended = related.value().orElseThrow();
    followUps.addAll(related.followUps());
    PodPhaseDelay delay = PodPhaseDelay.of(context, ended);
    followUps.addAll(delay.followUps());
    List<ReplicaResult> results = FreeDisruptionLimit.apply(context, delay.ready());

    List<ReplicaResult> succeeded =
        results.stream().filter(each -> each.is(Verdict.SUCCEEDED)).toList();
    List<ReplicaResult> failed =
        results.stream().filter(each -> !each.is(Verdict.SUCCEEDED)).toList();
    // An invalid spec could give a failure the wrong verdict, so failures wait until it is fixed.
    boolean postponed = !context.job().isValid() && !failed.isEmpty();
    List<ContainerExit> exits = ContainerExit.findUnrecorded(context);
    if (!postponed) {
      followUps.addAll(DiagnosisWait.of(context, ended, results, exits));
      followUps.addAll(
          LastStepWait.of(
              context, endsThatNeedAStep(context, results), mainLogsOf(context, exits)));
    }
    return new Classification(
        succeeded, postponed ? List.of() : failed, exits, postponed, List.copyOf(followUps));
  }

  /** The success of any other replica says nothing new, and a wide job has many. */
  private static List<Replica> endsThatNeedAStep(PlanContext context, List<ReplicaResult> results) {
    return results.stream()
        .filter(
            result ->
                !result.is(Verdict.SUCCEEDED)
                    || JobProgress.mayBeLoggedBy(context, result.replica()))
        .map(ReplicaResult::replica)
        .toList();
  }

  private static List<LogRequest> mainLogsOf(PlanContext context, List<ContainerExit> exits) {
    return exits.stream()
        .filter(exit -> exit.isOfMainContainer(context))
        .map(ContainerExit::log)
        .toList();
  }
}
