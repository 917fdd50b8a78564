package io.coxswain.operator.reconcile;

import io.coxswain.cache.JobCache;
import io.coxswain.cache.JobChange;
import io.coxswain.cache.JobWatchHandler;
import io.coxswain.cache.NodeCache;
import io.coxswain.framework.Framework;
import io.coxswain.framework.JobDefaults;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.JobKey;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.gc.FinishedJobCollector;
import io.coxswain.operator.logs.FailureLogClient;
import io.coxswain.operator.logs.LogActivityReader;
import io.vertx.core.Future;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One process's real cache, write window, executors and sweeper, with plain timers in place of the
 * verticles. It has no resync, so a wake-up that is missing shows as a job that hangs.
 */
public final class SimulatedOperator implements JobCache.Listener {
  private final OperatorContext operator;
  private final JobDefaults defaults;
  private final NodeCache nodes;
  private final LogActivityReader logs;
  private final FailureLogClient failureLogs;
  private final FinishedJobCollector collector;
  private final Consumer<Throwable> faults;
  private final Map<String, Reconciler> reconcilers = new HashMap<>();
  private boolean serving;
  private int sweeps;

  public SimulatedOperator(
      ApiClient api, Timers timers, Clock clock, JobDefaults defaults, Consumer<Throwable> faults) {
    this.defaults = defaults;
    this.faults = faults;
    nodes = new NodeCache(clock, node -> wakeAll());
    FairRequestQueue<JobKey> queue = new FairRequestQueue<>(api, timers, 4, job -> serving);
    operator =
        new OperatorContext(
            new JobCache(), nodes::view, Map::of, api, queue, timers, clock, new TakeoverCheck());
    logs = new LogActivityReader(operator);
    failureLogs = new FailureLogClient(api, (namespace, pod, container, previous) -> emptyLog(pod));
    collector = new FinishedJobCollector(operator, defaults.retention(), job -> serving, job -> {});
    operator.cache().listen(this);
  }

  public ResourceHandler sinkOf(Framework framework) {
    return new JobWatchHandler(operator.cache(), framework, defaults);
  }

  public ResourceHandler sinkOf(ChildKind kind) {
    return operator.cache().sinkOf(kind);
  }

  public ResourceHandler nodes() {
    return nodes;
  }

  /** Until then it only fills its cache, as a replica does for the jobs of others. */
  public void serve() {
    serving = true;
    operator.takeover().begin();
    wakeAll();
    sweepAt(operator.now());
  }

  @Override
  public void jobChanged(Job before, Job after) {
    JobChange change = new JobChange(before, after);
    if (before != null && (after == null || after.generation() != before.generation())) {
      soon(() -> operator.queue().withdraw(before.id().key()));
    }
    if (collector.note(change)) {
      sweepAt(operator.now());
    }
    soon(() -> wake(change.job().id()));
  }

  @Override
  public void childrenChanged(JobKey key) {
    soon(() -> operator.cache().job(key).ifPresent(job -> wake(job.id())));
  }

  /** Some kubelets answer at once, some slowly, and some long after a job has stopped waiting. */
  private Future<ApiResponse> emptyLog(String pod) {
    Duration delay =
        Duration.ofMillis(List.of(5, 700, 10_000).get(Math.floorMod(pod.hashCode(), 3)));
    return Future.future(
        log -> operator.timers().after(delay, () -> log.complete(ApiResponse.of(200, ""))));
  }

  private void wakeAll() {
    operator.cache().jobs().forEach(job -> childrenChanged(job.id().key()));
  }

  private void wake(JobId id) {
    if (serving) {
      reconcilers.computeIfAbsent(id.uid(), uid -> new Reconciler(id)).wake();
    }
  }

  private void sweepAt(Instant time) {
    int sweep = ++sweeps;
    at(
        time,
        () -> {
          if (serving && sweep == sweeps) {
            collector.sweep().ifPresent(this::sweepAt);
          }
        });
  }

  private void soon(Runnable task) {
    at(operator.now(), task);
  }

  private void at(Instant time, Runnable task) {
    operator.timers().after(Duration.between(operator.now(), time), task);
  }

  private final class Reconciler {
    private final JobId id;
    private final JobReconciler reconciler;
    private boolean running;
    private boolean dirty;
    private int passes;

    Reconciler(JobId id) {
      this.id = id;
      this.reconciler = new JobReconciler(operator, logs, failureLogs, id, () -> soon(this::wake));
    }

    void wake() {
      dirty = running;
      Job job = operator.cache().job(id.uid()).orElse(null);
      if (running || job == null) {
        return;
      }
      running = true;
      passes++;
      Future.succeededFuture(job)
          .compose(reconciler::pass)
          .onFailure(faults::accept)
          .onSuccess(this::rest);
    }

    private void rest(Optional<Instant> next) {
      running = false;
      int pass = passes;
      (dirty ? Optional.of(operator.now()) : next)
          .ifPresent(
              time ->
                  at(
                      time,
                      () -> {
                        if (pass == passes) {
                          wake();
                        }
                      }));
    }
  }
}
