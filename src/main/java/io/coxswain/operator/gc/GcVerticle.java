package io.coxswain.operator.gc;

import io.coxswain.cache.JobChange;
import io.coxswain.kube.Timers;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.operator.OperatorContext;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sweeps finished jobs when they are due. It has one timer, however many jobs there are. */
public final class GcVerticle extends VerticleBase {
  /** Jobs that finish or expire together are swept together. */
  private static final Duration GATHER = Duration.ofMillis(100);

  private final OperatorContext operator;
  private final FinishedJobCollector collector;
  private @Nullable Instant sweepAt;
  private long timer = -1;

  public GcVerticle(
      OperatorContext operator,
      RetentionPolicy retention,
      Predicate<JobKey> owned,
      Consumer<Job> onDeleted) {
    this.operator = operator;
    this.collector = new FinishedJobCollector(operator, retention, owned, onDeleted);
  }

  @Override
  public Future<?> start() {
    JobChange.subscribe(vertx, this::note);
    return Future.succeededFuture();
  }

  private void note(JobChange change) {
    if (collector.note(change)) {
      sweepBy(operator.now().plus(GATHER));
    }
  }

  private void sweepBy(Instant time) {
    if (sweepAt == null || time.isBefore(sweepAt)) {
      sweepAt = time;
      vertx.cancelTimer(timer);
      timer =
          vertx.setTimer(Timers.millis(Duration.between(operator.now(), time)), unused -> sweep());
    }
  }

  private void sweep() {
    sweepAt = null;
    collector.sweep().ifPresent(this::sweepBy);
  }
}
