package io.coxswain.operator;

import io.coxswain.cache.JobCache;
import io.coxswain.cache.ResourceEvent;
import io.coxswain.cache.ResourceEventBus;
import io.coxswain.fixture.InlineJobWorker;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.model.JobKey;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.operator.logs.FailureLogClient;
import io.coxswain.operator.reconcile.ReconcilerRegistry;
import io.coxswain.operator.reconcile.ReconcilerVerticle;
import io.coxswain.operator.reconcile.TakeoverCheck;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.junit5.RunTestOnContext;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Wires a cache to a real event bus and to reconciler verticles. Writes are only recorded, and stay
 * unanswered until the test answers them. Create it and use it on the event loop.
 */
public final class VerticleFixture {
  /** A request that has left the queue. */
  public record Exchange(ApiRequest request, Promise<ApiResponse> response) {}

  public final List<Exchange> sent = new ArrayList<>();
  public final JobCache cache = new JobCache(this::cacheChanged);
  public final OperatorContext operator;
  public final ReconcilerRegistry reconcilers;
  public final ResourceEventDispatcher events;
  public boolean ownsJobs = true;
  public boolean podWatchIsCurrent = true;
  public Supplier<NodeHealth> nodes = () -> NodeHealth.UNKNOWN;

  private final Context loop;

  public VerticleFixture(Vertx vertx) {
    loop = vertx.getOrCreateContext();
    Timers timers = Timers.on(loop);
    operator =
        new OperatorContext(
            cache,
            () -> nodes.get(),
            Map::of,
            this::send,
            new FairRequestQueue<>(this::send, timers, 32, JobKey::namespace, job -> ownsJobs),
            timers,
            Clock.systemUTC(),
            OperatorTimings.DEFAULT,
            new TakeoverCheck());
    reconcilers =
        new ReconcilerRegistry(
            operator,
            Scheduler.on(loop),
            ReconcilerVerticle.launcher(vertx),
            new FailureLogClient(this::send, null, new InlineJobWorker()),
            new InlineJobWorker(),
            job -> ownsJobs,
            () -> podWatchIsCurrent);
    events =
        new ResourceEventDispatcher(
            operator, Scheduler.on(loop), reconcilers, new ResourceEventBus(vertx)::publish);
  }

  /** Returns an extension that runs each test on a Vert.x like the operator's. */
  public static RunTestOnContext oneEventLoop() {
    return new RunTestOnContext(() -> Future.succeededFuture(Vertx.vertx(Operator.vertxOptions())));
  }

  /** Makes an action or an assertion a step of a chain, which is skipped after a failure. */
  public static <T> Function<T, Void> step(Runnable action) {
    return unused -> {
      action.run();
      return null;
    };
  }

  /** Completes once a condition holds and the work that was queued by then has run. */
  public Future<Void> until(BooleanSupplier condition) {
    return condition.getAsBoolean()
        ? idle()
        : loop.owner().timer(2).compose(unused -> until(condition));
  }

  /** Completes after far more turns of the event loop than an event needs to cause a pass. */
  public Future<Void> idle() {
    Future<Void> turns = Future.succeededFuture();
    for (int turn = 0; turn < 50; turn++) {
      turns = turns.compose(unused -> Future.future(next -> loop.runOnContext(next::complete)));
    }
    return turns;
  }

  private void cacheChanged(ResourceEvent event) {
    events.dispatch(event);
  }

  private Future<ApiResponse> send(ApiRequest request) {
    Promise<ApiResponse> response = Promise.promise();
    sent.add(new Exchange(request, response));
    return response.future();
  }
}
