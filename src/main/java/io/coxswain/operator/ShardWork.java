package io.coxswain.operator;

import io.coxswain.cluster.Work;
import io.coxswain.job.JobKey;
import io.vertx.core.Future;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes the operator follow its shards as they come and go. */
record ShardWork(Engine engine, WatchVerticle watcher) implements Work {
  @Override
  public Stream<JobKey> busy() {
    return engine.window().busy();
  }

  @Override
  public Future<Void> settled(Predicate<JobKey> jobs) {
    return engine.window().settled(jobs);
  }

  @Override
  public void ownershipChanged() {
    watcher.wakeAll();
  }

  @Override
  public void takingOver() {
    engine.takeover().begin();
  }

  @Override
  public void backInTouch() {
    watcher.reconnect();
  }
}
