package io.coxswain.operator;

import io.coxswain.model.JobKey;
import io.coxswain.sharding.ShardListener;
import io.vertx.core.Future;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Connects the shard coordinator to the request queue and the watches, so that the operator starts
 * and stops serving jobs as their shards move.
 */
record ShardChangeHandler(OperatorContext operator, WatchVerticle watcher)
    implements ShardListener {
  @Override
  public Stream<JobKey> jobsWithRequestsInFlight() {
    return operator.queue().keysInFlight();
  }

  @Override
  public Future<Void> drained(Predicate<JobKey> jobs) {
    return operator.queue().drained(jobs);
  }

  @Override
  public void ownershipChanged() {
    watcher.resyncAll();
  }

  @Override
  public void takingOver() {
    operator.takeover().begin();
  }

  @Override
  public void leaseRenewedAfterLapse() {
    watcher.reconnect();
  }
}
