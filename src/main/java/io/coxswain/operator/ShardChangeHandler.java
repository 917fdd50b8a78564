package io.coxswain.operator;

import io.coxswain.model.JobKey;
import io.coxswain.sharding.ShardListener;
import io.vertx.core.Future;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes the operator follow its shards as they come and go. */
record ShardChangeHandler(OperatorContext engine, WatchVerticle watcher) implements ShardListener {
  @Override
  public Stream<JobKey> busy() {
    return engine.queue().busy();
  }

  @Override
  public Future<Void> settled(Predicate<JobKey> jobs) {
    return engine.queue().settled(jobs);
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
