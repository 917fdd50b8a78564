package io.coxswain.operator.reconcile;

import io.coxswain.cache.ResourceEventBus;
import io.coxswain.model.JobId;
import io.coxswain.operator.Scheduler;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.util.function.Function;

/** Wakes one job's {@link ReconcileLoop} for each resource event, until that loop stops. */
public final class ReconcilerVerticle extends VerticleBase {
  private final JobId job;
  private final Function<Scheduler, ReconcileLoop> newLoop;

  private ReconcilerVerticle(JobId job, Function<Scheduler, ReconcileLoop> newLoop) {
    this.job = job;
    this.newLoop = newLoop;
  }

  /** Returns a launcher that deploys a verticle for each loop. */
  public static ReconcilerRegistry.Launcher launcher(Vertx vertx) {
    return (job, newLoop) -> vertx.deployVerticle(new ReconcilerVerticle(job, newLoop));
  }

  @Override
  public Future<?> start() {
    ReconcileLoop loop = newLoop.apply(Scheduler.on(context));
    ResourceEventBus.subscribeToJob(vertx, job, event -> loop.wake());
    loop.stopped().onSuccess(unused -> vertx.undeploy(deploymentID()));
    // Events that were published before the subscription are lost, so one pass runs regardless.
    loop.wake();
    return Future.succeededFuture();
  }
}
