package io.coxswain.plan;

import io.coxswain.model.Job;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.AttemptStatus.ReplicaHistory;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.KubernetesEvent;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.lifecycle.JobOutcome;
import io.coxswain.plan.resources.ChildAction;
import io.coxswain.plan.resources.ChildChanges;
import io.coxswain.plan.status.StatusUpdate;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What should happen to a job.
 *
 * @param podAtFault the name of the pod for which this plan fails the job, or empty
 * @param mustStoreFirst the status holds a verdict or a new state, so it must be stored before any
 *     action is taken. Otherwise it only reports, and can wait
 * @param podsToConfirmGone pods that the plan treats as vanished only because the cache lacks them
 * @param mustConfirmNoOldPods the plan begins a gang's next attempt because the cache shows no pod
 *     of the previous one
 * @param events to be sent once the status is stored
 * @param logsToRead logs that the next pass needs
 * @param deferred some pods have ended, but their verdicts wait. Nothing else is planned meanwhile
 * @param requeueAt when the plan changes even if nothing else does
 */
public record Plan(
    JobStatus status,
    String podAtFault,
    boolean mustStoreFirst,
    List<String> podsToConfirmGone,
    boolean mustConfirmNoOldPods,
    List<ChildAction> actions,
    List<KubernetesEvent> events,
    LogReads logsToRead,
    boolean deferred,
    @Nullable Instant requeueAt) {

  /** Gathers the results of the four phases. */
  static Plan of(
      Job job,
      Classification classification,
      Decision decision,
      ChildChanges children,
      StatusUpdate update) {
    List<FollowUp> followUps =
        Stream.of(
                classification.followUps(),
                decision.followUps(),
                children.followUps(),
                update.followUps())
            .flatMap(List::stream)
            .toList();
    JobStatus stored = job.status();
    JobStatus next = update.status();
    JobOutcome outcome = decision.outcome();
    return new Plan(
        next,
        outcome == null ? "" : outcome.podAtFault(),
        !urgentFieldsOf(next).equals(urgentFieldsOf(stored))
            || hasNewVerdict(stored.recovery().attempt(), next.recovery().attempt()),
        FollowUp.select(followUps, FollowUp.ConfirmGone.class)
            .map(FollowUp.ConfirmGone::pod)
            .toList(),
        FollowUp.select(followUps, FollowUp.ConfirmNoOtherPods.class).findAny().isPresent(),
        children.actions(),
        update.events(),
        LogReads.of(followUps),
        false,
        earliestRequeue(followUps));
  }

  /** The fields of a status whose change cannot wait, besides the verdicts. */
  private static List<Object> urgentFieldsOf(JobStatus status) {
    return List.of(
        status.state(), status.recovery().containerExits(), status.recovery().snapshot());
  }

  /** A plan for a job that is finished or unmanaged, about which there is nothing to decide. */
  static Plan withoutDecision(StatusUpdate update, ChildChanges children) {
    return new Plan(
        update.status(),
        "",
        false,
        List.of(),
        false,
        children.actions(),
        update.events(),
        LogReads.of(List.of()),
        false,
        earliestRequeue(children.followUps()));
  }

  /** A plan that only reads logs, if a follow-up asks for the decision to wait. */
  static Optional<Plan> deferredBy(Job job, List<FollowUp> followUps) {
    return FollowUp.select(followUps, FollowUp.DeferUntil.class)
        .map(FollowUp.DeferUntil::time)
        .min(Comparator.naturalOrder())
        .map(
            time ->
                new Plan(
                    job.status(),
                    "",
                    false,
                    List.of(),
                    false,
                    List.of(),
                    List.of(),
                    LogReads.of(followUps),
                    true,
                    time));
  }

  /**
   * Whether the pass decided something that could not be worked out again once the pods are gone.
   */
  private static boolean hasNewVerdict(AttemptStatus stored, AttemptStatus next) {
    return next.number() != stored.number()
        || !next.requested().members().stream().allMatch(stored.requested()::contains)
        || !next.succeeded().equals(stored.succeeded())
        || !next.failed().equals(stored.failed())
        || next.refundable() != stored.refundable()
        || !Objects.equals(next.held(), stored.held())
        || !Objects.equals(next.decidedAt(), stored.decidedAt())
        || !next.lateRestart().equals(stored.lateRestart())
        || next.replaced().entrySet().stream()
            .anyMatch(
                replica ->
                    replica.getValue().generation()
                        != stored
                            .replaced()
                            .getOrDefault(replica.getKey(), ReplicaHistory.FIRST)
                            .generation());
  }

  private static @Nullable Instant earliestRequeue(List<FollowUp> followUps) {
    return FollowUp.select(followUps, FollowUp.RequeueAt.class)
        .map(FollowUp.RequeueAt::time)
        .min(Comparator.naturalOrder())
        .orElse(null);
  }
}
