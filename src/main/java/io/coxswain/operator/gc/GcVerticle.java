package io.coxswain.operator.gc;

import io.coxswain.cache.ResourceEventBus;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.Scheduler;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Runs the {@link FinishedJobCollector}, and passes it every job change from the event bus. */
public final class GcVerticle extends VerticleBase {
  private final OperatorContext operator;
  private final RetentionPolicy retention;
  private final Predicate<JobKey> owned;
  private final Consumer<Job> onDeleted;

  public GcVerticle(
      OperatorContext operator,
      RetentionPolicy retention,
      Predicate<JobKey> owned,
      Consumer<Job> onDeleted) {
    this.operator = operator;
    this.retention = retention;
    this.owned = owned;
    this.onDeleted = onDeleted;
  }

  @Override
  public Future<?> start() {
    FinishedJobCollector collector =
        new FinishedJobCollector(operator, Scheduler.on(context), retention, owned, onDeleted);
    ResourceEventBus.subscribeToJobChanges(vertx, collector::jobChanged);
    return Future.succeededFuture();
  }
}
