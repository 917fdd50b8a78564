package io.coxswain.plan;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.rules.Verdict;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.InPlaceFailureDetector;
import io.coxswain.plan.failure.LostPodTrainingCheck;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.failure.VictimPolicy;
import io.coxswain.plan.lifecycle.FinishTimeoutPolicy;
import io.coxswain.plan.lifecycle.JobOutcome;
import io.coxswain.plan.lifecycle.ReplicaEndRecorder;
import io.coxswain.plan.lifecycle.ResultRecorder;
import io.coxswain.plan.lifecycle.ScaleDown;
import io.coxswain.plan.lifecycle.Suspension;
import io.coxswain.plan.progress.ProgressPolling;
import io.coxswain.plan.progress.ProgressRecorder;
import io.coxswain.plan.reason.OutcomeReason;
import io.coxswain.plan.reason.Reason;
import io.coxswain.plan.recovery.BadNodePolicy;
import io.coxswain.plan.recovery.FutileRestartPolicy;
import io.coxswain.plan.recovery.GangMembers;
import io.coxswain.plan.recovery.GangRecovery;
import io.coxswain.plan.recovery.LateKubeletReason;
import io.coxswain.plan.recovery.OutcomePolicy;
import io.coxswain.plan.recovery.PostponedSuccess;
import io.coxswain.plan.recovery.RecoveryDecision;
import io.coxswain.plan.recovery.ReplicaRecovery;
import io.coxswain.plan.recovery.RequestedRestart;
import io.coxswain.plan.recovery.RetryRefund;
import io.coxswain.plan.recovery.UnrecordedLossDetector;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The second phase: whether the job goes on, restarts or ends, and what that costs. Each step that
 * records something returns a new context, so the order of the steps is in their arguments.
 */
final class DecidePhase {
  private DecidePhase() {}

  static Decision run(PlanContext context, Classification classification) {
    return withProgress(context, decide(context, classification));
  }

  private static Decision withProgress(PlanContext before, Decision decision) {
    boolean stops = decision.type() != Decision.Type.CONTINUE;
    PolicyResult<RecoveryStatus> recorded =
        ProgressRecorder.record(before, decision.recovery(), stops);
    RecoveryStatus next = recorded.value().orElse(decision.recovery());
    // A read of a container's next run would replace the step of the run that is being recorded.
    boolean recordsExits = next.containerExits() != before.recovery().containerExits();
    List<FollowUp> reads =
        stops || recordsExits ? List.of() : ProgressPolling.plan(before.withRecovery(next));
    return new Decision(
        decision.type(),
        decision.outcome(),
        next,
        decision.restarts(),
        FollowUp.concat(recorded.after(decision.followUps()).followUps(), reads));
  }

  private static Decision decide(PlanContext context, Classification classification) {
    Job job = context.job();
    if (!job.isValid() && !context.hasHadPods()) {
      Reason invalid = new OutcomeReason.InvalidSpec(job.spec().problems());
      return finish(context, JobOutcome.failedToStart(context.now(), invalid), List.of());
    }
    if (job.runPolicy().suspend()) {
      return suspend(context);
    }
    if (RequestedRestart.isDue(job)) {
      return restart(context);
    }
    PlanContext withSuccesses =
        ResultRecorder.record(
            ReplicaEndRecorder.record(context, classification.succeeded()),
            classification.succeeded());
    Optional<PlanContext> waiting = PostponedSuccess.of(withSuccesses, classification);
    if (waiting.isPresent()) {
      return recoverOrFinish(waiting.get(), classification.asPostponed(), List.of());
    }
    PlanContext withEnd = FinishTimeoutPolicy.recordEndOfTraining(withSuccesses);
    PolicyResult<ReplicaResult> loss = UnrecordedLossDetector.detect(withEnd);
    Classification reclassified =
        reclassify(withEnd, loss.value().map(classification::plusFailed).orElse(classification));
    PlanContext refunded =
        job.isGang() && job.isValid()
            ? LateKubeletReason.apply(RetryRefund.apply(withEnd))
            : withEnd;
    return recoverOrFinish(refunded, reclassified, loss.followUps());
  }

  /**
   * Applies the rules that depend on the whole job, and can make a failure permanent or harmless.
   */
  private static Classification reclassify(PlanContext context, Classification classification) {
    List<ReplicaResult> failed =
        VictimPolicy.pointAtSuspects(
            context,
            classification.failed().stream()
                .map(result -> FinishTimeoutPolicy.reclassify(context, result))
                .toList());
    Set<Replica> restartGang = GangMembers.concerningAll(context, failed);
    FutileRestartPolicy futileRestarts = new FutileRestartPolicy(context);
    return classification.withFailed(
        failed.stream()
            .map(
                result -> futileRestarts.reclassify(result, restartGang.contains(result.replica())))
            .toList());
  }

  private static Decision recoverOrFinish(
      PlanContext context, Classification classification, List<FollowUp> lossFollowUps) {
    PolicyResult<RecoveryDecision> chosen =
        chooseRecovery(context, classification).after(lossFollowUps);
    RecoveryDecision recovery = chosen.value().orElseGet(RecoveryDecision.None::new);
    OutcomePolicy policy = new OutcomePolicy(context, classification, recovery);
    PolicyResult<JobOutcome> outcome = policy.outcome().after(chosen.followUps());
    if (outcome.value().isEmpty()) {
      return goOn(
          policy.withContainerExitsRecorded(), classification, recovery, outcome.followUps());
    }
    List<ReplicaResult> failures =
        classification.failed().stream().filter(result -> !result.is(Verdict.DISRUPTED)).toList();
    return finish(
        ReplicaEndRecorder.record(policy.withContainerExitsRecorded(), failures),
        outcome.value().get(),
        outcome.followUps());
  }

  private static PolicyResult<RecoveryDecision> chooseRecovery(
      PlanContext context, Classification classification) {
    if (!context.job().isValid()) {
      return PolicyResult.none();
    }
    return context.job().isGang()
        ? GangRecovery.decide(context, classification)
        : ReplicaRecovery.decide(context, classification);
  }

  private static Decision goOn(
      PlanContext context,
      Classification classification,
      RecoveryDecision recovery,
      List<FollowUp> followUps) {
    PlanContext recovered =
        InPlaceFailureDetector.recordLateRestart(
            BadNodePolicy.record(recovery.applyTo(context), classification));
    PlanContext resized =
        context.job().isRunnable() ? ScaleDown.retireRemovedReplicas(recovered) : recovered;
    PlanContext next =
        LostPodTrainingCheck.recordStopTime(ReplicaEndRecorder.retireGoneSuccesses(resized));
    return new Decision(
        Decision.Type.CONTINUE,
        null,
        next.recovery(),
        recovery.restarts(),
        FollowUp.concat(followUps, BadNodePolicy.logsToRead(next)));
  }

  private static Decision suspend(PlanContext context) {
    PlanContext next =
        LostPodTrainingCheck.recordStopTime(
            Suspension.endAttempt(LateKubeletReason.apply(RetryRefund.apply(context))));
    return new Decision(Decision.Type.SUSPEND, null, next.recovery(), List.of(), List.of());
  }

  private static Decision restart(PlanContext context) {
    PlanContext next =
        LostPodTrainingCheck.recordStopTime(
            RequestedRestart.apply(LateKubeletReason.apply(RetryRefund.apply(context))));
    return new Decision(
        Decision.Type.CONTINUE, null, next.recovery(), List.of(RequestedRestart.CAUSE), List.of());
  }

  private static Decision finish(
      PlanContext context, JobOutcome outcome, List<FollowUp> followUps) {
    JobOutcome.LivePods pods = outcome.livePods();
    PlanContext next =
        context.update(
            status -> {
              status.setPodCleanup(
                  pods == JobOutcome.LivePods.DELETE, pods == JobOutcome.LivePods.STOP);
              status.setPodAtFault(outcome.podAtFault());
            });
    return new Decision(Decision.Type.FINISH, outcome, next.recovery(), List.of(), followUps);
  }
}
