package io.coxswain.operator.reconcile;

import io.coxswain.kube.queue.FairRequestQueue.Stage;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.KubernetesEvent;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedState;
import io.coxswain.model.status.JobState;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.logs.FailureLogClient;
import io.coxswain.operator.logs.FailureLogRecorder;
import io.coxswain.operator.logs.JobLogActivity;
import io.coxswain.operator.logs.LogActivityReader;
import io.coxswain.plan.Plan;
import io.coxswain.plan.Planner;
import io.coxswain.plan.resources.ChildAction;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Plans one job and carries the plan out, verdict first. What it remembers between passes only
 * saves requests: a new executor would reach the same end.
 */
final class JobReconciler {
  private final OperatorContext operator;
  private final JobId id;
  private final StatusWriter status;
  private final ChildCreator creator;
  private final ChildUpdater updater;
  private final JobLogActivity logs;
  private final PodEventReader podWarnings;
  private final PodAbsenceCheck absenceCheck;
  private final FailureLogRecorder failureLogs;

  /** The task is run when something has been learnt between passes. */
  JobReconciler(
      OperatorContext operator,
      LogActivityReader logReader,
      FailureLogClient logClient,
      JobId id,
      Runnable wake) {
    this.operator = operator;
    this.id = id;
    this.status = new StatusWriter(operator, wake);
    this.creator = new ChildCreator(operator, id);
    this.updater = new ChildUpdater(operator, id);
    this.absenceCheck = new PodAbsenceCheck(operator, id);
    this.logs = new JobLogActivity(logReader, id.namespace(), wake);
    this.podWarnings = new PodEventReader(operator, id, wake);
    this.failureLogs = new FailureLogRecorder(operator, logClient, id, wake);
  }

  /** Makes one pass, and returns when the next is due even if nothing changes meanwhile. */
  Future<Optional<Instant>> pass(Job job) {
    List<ChildResource> children = operator.cache().children(id.key());
    ObservedState observed =
        new ObservedState(
            podWarnings.explain(children),
            operator.nodes().get(),
            operator.priorities().get(),
            logs.of(children),
            creator.refusal(job, children));
    Plan plan = Planner.plan(job, observed, operator.now());
    failureLogs.observe(job, plan.status(), children);
    logs.read(plan.logsToRead());
    // Whoever learns that the job has failed can then read why.
    if (plan.status().state() == JobState.FAILED && !job.isFinished()) {
      Optional<Instant> logsDue = failureLogs.waitFor(pod -> true);
      if (logsDue.isPresent()) {
        return Future.succeededFuture(logsDue);
      }
    }
    // A verdict is stored before it is acted on, which a stale version of the job cannot be.
    Future<Boolean> caughtUp =
        plan.actions().isEmpty() || plan.mustStoreFirst()
            ? Future.succeededFuture(true)
            : operator.takeover().isCaughtUp(job, operator.queue());
    return caughtUp.compose(
        yes ->
            yes
                ? verifyAndCarryOut(job, children, plan)
                : Future.succeededFuture(
                    Optional.of(operator.now().plus(TakeoverCheck.ASK_AGAIN))));
  }

  private Future<Optional<Instant>> verifyAndCarryOut(
      Job job, List<ChildResource> children, Plan plan) {
    return absenceCheck
        .hold(plan, children)
        .compose(
            hold ->
                hold
                    ? carryOut(job, children, plan)
                    : Future.succeededFuture(Optional.of(absenceCheck.retryAt())));
  }

  private Future<Optional<Instant>> carryOut(Job job, List<ChildResource> children, Plan plan) {
    Instant now = operator.now();
    List<ChildAction.Create> creates =
        plan.actions().stream()
            .filter(ChildAction.Create.class::isInstance)
            .map(ChildAction.Create.class::cast)
            .toList();
    List<ChildAction> outstanding = updater.outstanding(plan.actions());
    List<ChildAction> amendments = now.isBefore(updater.retryAt()) ? List.of() : outstanding;
    boolean hasActions = !creates.isEmpty() || !amendments.isEmpty();
    Optional<Instant> statusDue = status.dueAt(job, plan, hasActions, now);
    boolean saves = statusDue.filter(due -> !due.isAfter(now)).isPresent();
    Optional<Instant> later =
        Stream.of(
                Optional.ofNullable(plan.requeueAt()),
                statusDue,
                outstanding.stream().findAny().map(unused -> updater.retryAt()))
            .flatMap(Optional::stream)
            .min(Comparator.naturalOrder());

    return (saves ? save(job, plan) : Future.succeededFuture(statusDue.isEmpty()))
        .compose(
            stored -> {
              if (stored) {
                operator.cache().forget(children);
              } else if (plan.mustStoreFirst() || saves) {
                return Future.succeededFuture(statusDue);
              }
              Optional<Instant> logsDue = failureLogs.waitFor(pod -> deletes(amendments, pod));
              if (logsDue.isPresent()) {
                return Future.succeededFuture(logsDue);
              }
              return updater
                  .amend(amendments, job.isFinished())
                  .compose(
                      unused ->
                          creator.create(
                              creates,
                              children.isEmpty() && !job.status().recovery().started()
                                  ? Stage.STARTING
                                  : Stage.UNDER_WAY))
                  .map(hasActions ? Optional.of(now) : later);
            });
  }

  private static boolean deletes(List<ChildAction> actions, String pod) {
    return actions.stream()
        .anyMatch(action -> action instanceof ChildAction.Delete && action.name().equals(pod));
  }

  private Future<Boolean> save(Job job, Plan plan) {
    return status
        .save(job, plan.status())
        .onSuccess(
            stored ->
                (stored ? plan.events() : List.<KubernetesEvent>of())
                    .forEach(event -> operator.recordEvent(id, event)));
  }
}
