package io.coxswain.plan;

import static java.util.Objects.requireNonNull;

import io.coxswain.model.Job;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.KubernetesEvent;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.lifecycle.JobOutcome;
import io.coxswain.plan.reason.PendingReason;
import io.coxswain.plan.reason.Reason;
import io.coxswain.plan.resources.ChildChanges;
import io.coxswain.plan.status.ReplicaCounts;
import io.coxswain.plan.status.StateReason;
import io.coxswain.plan.status.StateResolver;
import io.coxswain.plan.status.StatusBuilder;
import io.coxswain.plan.status.StatusEvents;
import io.coxswain.plan.status.StatusUpdate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The fourth phase: the status and the events that users and other controllers see. */
final class StatusPhase {
  private StatusPhase() {}

  static StatusUpdate run(
      PlanContext before, Classification classification, Decision decision, ChildChanges children) {
    PlanContext context = withRequests(before.withRecovery(decision.recovery()), children);
    Job job = context.job();
    List<FollowUp> followUps =
        FollowUp.concat(
            classification.followUps(),
            FollowUp.concat(decision.followUps(), children.followUps()));
    JobState state = stateOf(context, decision);
    PendingReason pending = pendingReason(context, decision, followUps).orElse(null);
    JobOutcome outcome = decision.outcome();
    Reason reason = outcome == null ? StateReason.of(context, state, pending) : outcome.reason();
    JobStatus status = StatusBuilder.build(context, state, reason, followUps);

    List<KubernetesEvent> events = new ArrayList<>(StatusEvents.ofExits(context, classification));
    StatusEvents.ofRestarts(job, decision.restarts()).ifPresent(events::add);
    StatusEvents.ofContainerRestarts(context).ifPresent(events::add);
    StatusEvents.ofWaitingPod(job, pending).ifPresent(events::add);
    events.addAll(StatusEvents.ofChange(job, status));
    return new StatusUpdate(
        status,
        List.copyOf(events),
        FollowUp.concat(ReplicaCounts.followUps(context), StateReason.followUps(context, state)));
  }

  private static PlanContext withRequests(PlanContext context, ChildChanges children) {
    List<FollowUp.RecordRequest> requests =
        FollowUp.select(children.followUps(), FollowUp.RecordRequest.class).toList();
    return requests.isEmpty()
        ? context
        : context.update(
            status ->
                requests.forEach(request -> status.attempt().recordRequest(request.replica())));
  }

  private static JobState stateOf(PlanContext context, Decision decision) {
    return switch (decision.type()) {
      case CONTINUE -> StateResolver.stateOf(context);
      case SUSPEND -> JobState.SUSPENDED;
      case FINISH -> requireNonNull(decision.outcome()).state();
    };
  }

  private static Optional<PendingReason> pendingReason(
      PlanContext context, Decision decision, List<FollowUp> followUps) {
    return switch (decision.type()) {
      case CONTINUE -> StateReason.pending(context, followUps);
      case SUSPEND -> StateReason.mostImportant(followUps);
      case FINISH -> Optional.empty();
    };
  }
}
