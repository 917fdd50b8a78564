package io.coxswain.operator;

import io.coxswain.job.Child;
import io.coxswain.job.Job;
import io.coxswain.job.JobId;
import io.coxswain.job.Notice;
import io.coxswain.job.State;
import io.coxswain.kube.WriteWindow.Stage;
import io.coxswain.plan.Action;
import io.coxswain.plan.Observed;
import io.coxswain.plan.Plan;
import io.coxswain.plan.Planner;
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
final class Executor {
  private final Engine engine;
  private final JobId id;
  private final StatusWriter status;
  private final Creator creator;
  private final Amender amender;
  private final Logs logs;
  private final PodWarnings podWarnings;
  private final Presumptions presumptions;
  private final FailureLogRecorder failureLogs;

  /** The task is run when something has been learnt between passes. */
  Executor(
      Engine engine, LogReader logReader, FailureLogClient logClient, JobId id, Runnable wake) {
    this.engine = engine;
    this.id = id;
    this.status = new StatusWriter(engine, wake);
    this.creator = new Creator(engine, id);
    this.amender = new Amender(engine, id);
    this.presumptions = new Presumptions(engine, id);
    this.logs = new Logs(logReader, id.namespace(), wake);
    this.podWarnings = new PodWarnings(engine, id, wake);
    this.failureLogs = new FailureLogRecorder(engine, logClient, id, wake);
  }

  /** Makes one pass, and returns when the next is due even if nothing changes meanwhile. */
  Future<Optional<Instant>> pass(Job job) {
    List<Child> children = engine.cache().children(id.key());
    Observed seen =
        new Observed(
            podWarnings.explain(children),
            engine.nodes().get(),
            engine.priorities().get(),
            logs.of(children),
            creator.refusal(job, children));
    Plan plan = Planner.plan(job, seen, engine.now());
    failureLogs.observe(job, plan.status(), children);
    logs.read(plan.logsToRead());
    // Whoever learns that the job has failed can then read why.
    if (plan.status().state() == State.FAILED && !job.isFinished()) {
      Optional<Instant> logsDue = failureLogs.waitFor(pod -> true);
      if (logsDue.isPresent()) {
        return Future.succeededFuture(logsDue);
      }
    }
    // A verdict is stored before it is acted on, which a stale version of the job cannot be.
    Future<Boolean> caughtUp =
        plan.actions().isEmpty() || plan.decisive()
            ? Future.succeededFuture(true)
            : engine.takeover().isCaughtUp(job, engine.window());
    return caughtUp.compose(
        yes ->
            yes
                ? verifyAndCarryOut(job, children, plan)
                : Future.succeededFuture(Optional.of(engine.now().plus(Takeover.ASK_AGAIN))));
  }

  private Future<Optional<Instant>> verifyAndCarryOut(Job job, List<Child> children, Plan plan) {
    return presumptions
        .hold(plan, children)
        .compose(
            hold ->
                hold
                    ? carryOut(job, children, plan)
                    : Future.succeededFuture(Optional.of(presumptions.retryAt())));
  }

  private Future<Optional<Instant>> carryOut(Job job, List<Child> children, Plan plan) {
    Instant now = engine.now();
    List<Action.Create> creates =
        plan.actions().stream()
            .filter(Action.Create.class::isInstance)
            .map(Action.Create.class::cast)
            .toList();
    List<Action> outstanding = amender.outstanding(plan.actions());
    List<Action> amendments = now.isBefore(amender.retryAt()) ? List.of() : outstanding;
    boolean hasActions = !creates.isEmpty() || !amendments.isEmpty();
    Optional<Instant> statusDue = status.dueAt(job, plan, hasActions, now);
    boolean saves = statusDue.filter(due -> !due.isAfter(now)).isPresent();
    Optional<Instant> later =
        Stream.of(
                Optional.ofNullable(plan.wakeAt()),
                statusDue,
                outstanding.stream().findAny().map(unused -> amender.retryAt()))
            .flatMap(Optional::stream)
            .min(Comparator.naturalOrder());

    return (saves ? save(job, plan) : Future.succeededFuture(statusDue.isEmpty()))
        .compose(
            stored -> {
              if (stored) {
                engine.cache().forget(children);
              } else if (plan.decisive() || saves) {
                return Future.succeededFuture(statusDue);
              }
              Optional<Instant> logsDue = failureLogs.waitFor(pod -> deletes(amendments, pod));
              if (logsDue.isPresent()) {
                return Future.succeededFuture(logsDue);
              }
              return amender
                  .amend(amendments, job.isFinished())
                  .compose(
                      unused ->
                          creator.create(
                              creates,
                              children.isEmpty() && !job.status().ledger().started()
                                  ? Stage.STARTING
                                  : Stage.UNDER_WAY))
                  .map(hasActions ? Optional.of(now) : later);
            });
  }

  private static boolean deletes(List<Action> actions, String pod) {
    return actions.stream()
        .anyMatch(action -> action instanceof Action.Delete && action.name().equals(pod));
  }

  private Future<Boolean> save(Job job, Plan plan) {
    return status
        .save(job, plan.status())
        .onSuccess(
            stored ->
                (stored ? plan.notices() : List.<Notice>of())
                    .forEach(notice -> engine.tell(id, notice)));
  }
}
