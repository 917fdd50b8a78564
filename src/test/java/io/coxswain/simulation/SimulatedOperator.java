package io.coxswain.simulation;

import io.coxswain.cache.ChildWatchHandler;
import io.coxswain.cache.JobCache;
import io.coxswain.cache.JobChange;
import io.coxswain.cache.JobWatchHandler;
import io.coxswain.cache.NodeHealthCache;
import io.coxswain.cache.ResourceEvent;
import io.coxswain.fixture.InlineJobWorker;
import io.coxswain.framework.Framework;
import io.coxswain.framework.JobDefaults;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.PodLogTail;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.model.ChildKind;
import io.coxswain.model.JobId;
import io.coxswain.model.JobKey;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.OperatorTimings;
import io.coxswain.operator.ResourceEventDispatcher;
import io.coxswain.operator.Scheduler;
import io.coxswain.operator.gc.FinishedJobCollector;
import io.coxswain.operator.logs.FailureLogClient;
import io.coxswain.operator.reconcile.ReconcileListener;
import io.coxswain.operator.reconcile.ReconcileLoop;
import io.coxswain.operator.reconcile.ReconcilerRegistry;
import io.coxswain.operator.reconcile.TakeoverCheck;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Wires up the real cache, event dispatcher, reconcile loops, request queue and GC of one operator,
 * with a scheduler in place of the verticles and the event bus. It has no periodic resync, so a
 * missing event shows as a job that hangs.
 */
final class SimulatedOperator {

  private final Scheduler scheduler;
  private final JobDefaults defaults;
  private final NodeHealthCache nodes;
  private final OperatorContext operator;
  private final ResourceEventDispatcher events;
  private final FinishedJobCollector collector;
  private final Map<String, ReconcileLoop> loopsByUid = new HashMap<>();
  private boolean serving;

  SimulatedOperator(
      ApiClient api,
      PodLogTail logs,
      Scheduler scheduler,
      Clock clock,
      JobDefaults defaults,
      ReconcileListener listener) {
    this.scheduler = scheduler;
    this.defaults = defaults;
    Timers timers = (delay, task) -> scheduler.schedule(Timers.millis(delay), task);
    nodes = new NodeHealthCache(clock, this::nodeChanged);
    operator =
        new OperatorContext(
            new JobCache(this::cacheChanged),
            nodes::view,
            Map::of,
            api,
            new FairRequestQueue<>(api, timers, 4, JobKey::namespace, job -> serving),
            timers,
            clock,
            OperatorTimings.DEFAULT,
            new TakeoverCheck());
    ReconcilerRegistry reconcilers =
        new ReconcilerRegistry(
            operator,
            scheduler,
            this::launch,
            new FailureLogClient(api, logs, new InlineJobWorker()),
            new InlineJobWorker(),
            job -> serving,
            () -> true);
    reconcilers.onPass(listener);
    events = new ResourceEventDispatcher(operator, scheduler, reconcilers, this::publish);
    collector =
        new FinishedJobCollector(
            operator, scheduler, defaults.retention(), job -> serving, job -> {});
  }

  ResourceHandler handlerOf(Framework framework) {
    return new JobWatchHandler(operator.cache(), framework, defaults);
  }

  ResourceHandler handlerOf(ChildKind kind) {
    return new ChildWatchHandler(operator.cache(), kind);
  }

  ResourceHandler nodes() {
    return nodes;
  }

  /** Takes all jobs over. Until then it only fills its cache, as a standby replica does. */
  void serve() {
    serving = true;
    operator.takeover().begin();
    events.resyncAll();
  }

  private void cacheChanged(ResourceEvent event) {
    events.dispatch(event);
  }

  private void nodeChanged(String name) {
    events.nodeChanged(name);
  }

  /** Like the event bus, it delivers later, and only to those who have subscribed by now. */
  private void publish(ResourceEvent event) {
    if (event instanceof JobChange change) {
      scheduler.execute(() -> collector.jobChanged(change));
    }
    ReconcileLoop loop = loopsByUid.get(event.jobId().uid());
    if (loop != null) {
      scheduler.execute(loop::wake);
    }
  }

  /** Like a deployment, it takes effect later, so the events until then are lost. */
  private Future<?> launch(JobId job, Function<Scheduler, ReconcileLoop> newLoop) {
    scheduler.execute(
        () -> {
          ReconcileLoop loop = newLoop.apply(scheduler);
          loopsByUid.put(job.uid(), loop);
          loop.wake();
        });
    return Future.succeededFuture();
  }
}
