package io.coxswain.operator;

import io.coxswain.job.Job;
import io.coxswain.job.JobKey;
import io.coxswain.job.Retention;
import io.coxswain.kube.Timers;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sweeps finished jobs when they are due. It has one timer, however many jobs there are. */
final class GcVerticle extends VerticleBase {
  /** Jobs that finish or expire together are swept together. */
  private static final Duration GATHER = Duration.ofMillis(100);

  private final Engine engine;
  private final Sweeper sweeper;
  private @Nullable Instant sweepAt;
  private long timer = -1;

  GcVerticle(Engine engine, Retention retention, Predicate<JobKey> owned, Consumer<Job> onDeleted) {
    this.engine = engine;
    this.sweeper = new Sweeper(engine, retention, owned, onDeleted);
  }

  @Override
  public Future<?> start() {
    JobChange.subscribe(vertx, this::note);
    return Future.succeededFuture();
  }

  private void note(JobChange change) {
    if (sweeper.note(change)) {
      sweepBy(engine.now().plus(GATHER));
    }
  }

  private void sweepBy(Instant time) {
    if (sweepAt == null || time.isBefore(sweepAt)) {
      sweepAt = time;
      vertx.cancelTimer(timer);
      timer =
          vertx.setTimer(Timers.millis(Duration.between(engine.now(), time)), unused -> sweep());
    }
  }

  private void sweep() {
    sweepAt = null;
    sweeper.sweep().ifPresent(this::sweepBy);
  }
}
