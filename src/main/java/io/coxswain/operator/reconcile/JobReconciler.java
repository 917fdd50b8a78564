package io.coxswain.operator.reconcile;

import io.coxswain.kube.queue.FairRequestQueue.Priority;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedLogs;
import io.coxswain.model.observed.ObservedState;
import io.coxswain.model.status.JobState;
import io.coxswain.operator.JobWorker;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.logs.FailureLogClient;
import io.coxswain.operator.logs.FailureLogRecorder;
import io.coxswain.operator.logs.JobLogActivity;
import io.coxswain.operator.logs.JobLogDiagnoses;
import io.coxswain.operator.logs.LogActivityReader;
import io.coxswain.plan.Plan;
import io.coxswain.plan.Planner;
import io.coxswain.plan.resources.ChildAction;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Makes one pass over a job: it asks the planner for a plan, stores the verdict, and then acts on
 * the children. What it remembers between passes only saves requests, so a new instance reaches the
 * same result. The operator's event loop owns it.
 */
final class JobReconciler {
  private final OperatorContext operator;
  private final JobId id;
  private final StatusWriter status;
  private final ChildCreator creator;
  private final ChildUpdater updater;
  private final ReferenceReader reference;
  private final JobLogActivity logActivity;
  private final JobLogDiagnoses diagnoses;
  private final PodEventReader podEvents;
  private final PodAbsenceCheck absenceCheck;
  private final FailureLogRecorder failureLogs;

  /**
   * Creates the reconciler of one job.
   *
   * @param wake asks for another pass, when a read that ran in the background has ended
   */
  JobReconciler(
      OperatorContext operator,
      LogActivityReader logReader,
      FailureLogClient logClient,
      JobWorker worker,
      JobId id,
      Runnable wake) {
    this.operator = operator;
    this.id = id;
    this.status = new StatusWriter(operator, wake);
    this.creator = new ChildCreator(operator, worker, id);
    this.reference = new ReferenceReader(operator, wake);
    this.updater = new ChildUpdater(operator, id);
    this.absenceCheck = new PodAbsenceCheck(operator, id);
    this.logActivity = new JobLogActivity(logReader, wake);
    this.diagnoses = new JobLogDiagnoses(logClient, operator::now, wake);
    this.podEvents = new PodEventReader(operator, id, wake);
    this.failureLogs = new FailureLogRecorder(operator, logClient, id, wake);
  }

  /** Makes one pass, and returns when the next is due even if nothing changes meanwhile. */
  Future<Optional<Instant>> reconcile(Job job) {
    if (reference.readIfDue(job)) {
      return Future.succeededFuture(Optional.empty());
    }
    List<ChildResource> children = operator.cache().children(id.key());
    Plan plan = Planner.plan(job, observe(job, children), operator.now());
    failureLogs.observe(job, plan, children);
    diagnoses.read(job, plan.logsToRead().failures());
    logActivity.read(job, plan.logsToRead());
    if (plan.deferred()) {
      return Future.succeededFuture(Optional.ofNullable(plan.requeueAt()));
    }
    // The logs are saved before the failure, so that whoever sees the job fail can read why.
    if (plan.status().state() == JobState.FAILED && !job.isFinished()) {
      Optional<Instant> logsDue = failureLogs.waitFor(pod -> true);
      if (logsDue.isPresent()) {
        return Future.succeededFuture(logsDue);
      }
    }
    return isJobCurrent(job, plan)
        .compose(
            current ->
                current
                    ? confirmAbsencesAndCarryOut(job, children, plan)
                    : requeueAt(operator.now().plus(TakeoverCheck.RETRY_INTERVAL)));
  }

  private ObservedState observe(Job job, List<ChildResource> children) {
    return new ObservedState(
        podEvents.withWarnings(children),
        operator.nodes().get(),
        operator.priorities().get(),
        new ObservedLogs(
            logActivity.of(children), diagnoses.of(children), logActivity.lastStepRead()),
        creator.refusal(job, children),
        reference.lookup());
  }

  /**
   * Makes sure that no action is taken for an outdated version of the job. A plan that stores its
   * status first needs no check, because the server refuses that write for an outdated version.
   */
  private Future<Boolean> isJobCurrent(Job job, Plan plan) {
    return plan.actions().isEmpty() || plan.mustStoreFirst()
        ? Future.succeededFuture(true)
        : operator.takeover().isCaughtUp(job, operator.queue());
  }

  private Future<Optional<Instant>> confirmAbsencesAndCarryOut(
      Job job, List<ChildResource> children, Plan plan) {
    return absenceCheck
        .confirm(plan, children)
        .compose(
            confirmed ->
                confirmed ? carryOut(job, children, plan) : requeueAt(absenceCheck.retryAt()));
  }

  /** Writes the status if it is due, then deletes and updates children, and then creates them. */
  private Future<Optional<Instant>> carryOut(Job job, List<ChildResource> children, Plan plan) {
    Instant now = operator.now();
    List<ChildAction.Create> creates =
        plan.actions().stream()
            .filter(ChildAction.Create.class::isInstance)
            .map(ChildAction.Create.class::cast)
            .toList();
    List<ChildAction> outstanding = updater.outstanding(plan.actions());
    List<ChildAction> updates = now.isBefore(updater.retryAt()) ? List.of() : outstanding;
    boolean hasActions = !creates.isEmpty() || !updates.isEmpty();
    Optional<Instant> statusDue = status.dueAt(job, plan, hasActions, now);
    boolean savesNow = statusDue.filter(due -> !due.isAfter(now)).isPresent();
    Optional<Instant> retryDue =
        outstanding.isEmpty() ? Optional.empty() : Optional.of(updater.retryAt());
    // Actions change what the planner sees, so another pass follows them at once.
    Optional<Instant> nextPass =
        hasActions
            ? Optional.of(now)
            : earlier(Optional.ofNullable(plan.requeueAt()), earlier(statusDue, retryDue));

    return (savesNow ? save(job, plan) : Future.succeededFuture(statusDue.isEmpty()))
        .compose(
            stored -> {
              if (stored) {
                // The stored status has the verdict on every deleted pod that this pass saw.
                operator.cache().forgetDeletedPods(children);
              } else if (plan.mustStoreFirst() || savesNow) {
                return Future.succeededFuture(statusDue);
              }
              // A pod's log goes with the pod, so a delete waits briefly for it to be saved.
              Predicate<String> deleted = pod -> includes(updates, ChildAction.Delete.class, pod);
              Optional<Instant> logsDue =
                  job.isFinished()
                      ? failureLogs.waitAfterEnd(
                          deleted, pod -> includes(updates, ChildAction.Stop.class, pod))
                      : failureLogs.waitFor(deleted);
              if (logsDue.isPresent()) {
                return Future.succeededFuture(logsDue);
              }
              return updater
                  .apply(updates, job.isFinished())
                  .compose(unused -> creator.create(creates, priorityOf(job, children)))
                  .map(nextPass);
            });
  }

  private static Priority priorityOf(Job job, List<ChildResource> children) {
    return children.isEmpty() && !job.status().recovery().started()
        ? Priority.BULK
        : Priority.URGENT;
  }

  private static Future<Optional<Instant>> requeueAt(Instant time) {
    return Future.succeededFuture(Optional.of(time));
  }

  private static Optional<Instant> earlier(Optional<Instant> one, Optional<Instant> other) {
    return one.isEmpty() || (other.isPresent() && other.get().isBefore(one.get())) ? other : one;
  }

  private static boolean includes(
      List<ChildAction> actions, Class<? extends ChildAction> type, String pod) {
    return actions.stream()
        .anyMatch(action -> type.isInstance(action) && action.name().equals(pod));
  }

  private Future<Boolean> save(Job job, Plan plan) {
    return status
        .save(job, plan)
        .onSuccess(
            stored -> {
              if (stored) {
                plan.events().forEach(event -> operator.recordEvent(id, event));
              }
            });
  }
}
