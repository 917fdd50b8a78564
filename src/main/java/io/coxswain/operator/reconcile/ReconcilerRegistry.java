package io.coxswain.operator.reconcile;

import io.coxswain.kube.ThreadOwner;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.JobKey;
import io.coxswain.operator.JobWorker;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.Scheduler;
import io.coxswain.operator.logs.FailureLogClient;
import io.coxswain.operator.logs.LogActivityReader;
import io.coxswain.plan.Planner;
import io.vertx.core.Future;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one {@link ReconcileLoop} running for each job that this replica owns and that has work
 * left. A finished job has none, so it costs nothing. The operator's event loop owns this class.
 */
public final class ReconcilerRegistry {
  private static final Logger LOG = LoggerFactory.getLogger(ReconcilerRegistry.class);

  /**
   * Gives a loop somewhere to run: a verticle in the product, a virtual clock in the simulation.
   */
  @FunctionalInterface
  public interface Launcher {
    /** Creates the loop, wakes it once, and from then on wakes it for each of the job's events. */
    Future<?> launch(JobId job, Function<Scheduler, ReconcileLoop> newLoop);
  }

  private final ThreadOwner owner = new ThreadOwner();
  private final OperatorContext operator;
  private final Scheduler scheduler;
  private final Launcher launcher;
  private final LogActivityReader logActivity;
  private final FailureLogClient failureLogs;
  private final JobWorker worker;
  private final Predicate<JobKey> owned;
  private final BooleanSupplier podWatchIsCurrent;
  private final Set<String> runningUids = new HashSet<>();
  private final Set<JobId> candidates = new LinkedHashSet<>();
  private ReconcileListener listener = (waited, took, failed) -> {};

  public ReconcilerRegistry(
      OperatorContext operator,
      Scheduler scheduler,
      Launcher launcher,
      FailureLogClient failureLogs,
      JobWorker worker,
      Predicate<JobKey> owned,
      BooleanSupplier podWatchIsCurrent) {
    this.operator = operator;
    this.scheduler = scheduler;
    this.launcher = launcher;
    this.logActivity = new LogActivityReader(operator, worker);
    this.failureLogs = failureLogs;
    this.worker = worker;
    this.owned = owned;
    this.podWatchIsCurrent = podWatchIsCurrent;
  }

  /** Sets the one listener to passes. Loops that are already running do not get it. */
  public void onPass(ReconcileListener listener) {
    this.listener = listener;
  }

  public boolean isRunning(JobId job) {
    assert owner.isCurrent();
    return runningUids.contains(job.uid());
  }

  /**
   * Starts a loop for a job that needs one and has none. The check is left to a later task, so that
   * a burst of events reads the job's children only once. A running loop stops by itself.
   */
  public void startIfNeeded(JobId job) {
    if (isRunning(job)) {
      return;
    }
    if (candidates.isEmpty()) {
      scheduler.execute(this::startCandidates);
    }
    candidates.add(job);
  }

  private void startCandidates() {
    List<JobId> jobs = List.copyOf(candidates);
    candidates.clear();
    for (JobId id : jobs) {
      if (operator.cache().job(id.uid()).filter(this::needsReconciler).isPresent()
          && runningUids.add(id.uid())) {
        launch(id);
      }
    }
  }

  private boolean needsReconciler(Job job) {
    JobKey key = job.id().key();
    return owned.test(key)
        && Planner.hasWork(job, job.isFinished() ? operator.cache().children(key) : List.of());
  }

  private void launch(JobId id) {
    launcher
        .launch(id, loopScheduler -> newLoop(id, loopScheduler))
        .onFailure(
            cause -> {
              runningUids.remove(id.uid());
              LOG.error("Cannot start reconciling {}", id, cause);
            });
  }

  private ReconcileLoop newLoop(JobId id, Scheduler loopScheduler) {
    ReconcileLoop loop =
        new ReconcileLoop(
            operator,
            loopScheduler,
            id,
            wake -> new JobReconciler(operator, logActivity, failureLogs, worker, id, wake),
            this::needsReconciler,
            podWatchIsCurrent,
            listener);
    // This runs in the task that stops the loop, so the very next event can start a new one.
    loop.stopped().onSuccess(unused -> runningUids.remove(id.uid()));
    return loop;
  }
}
