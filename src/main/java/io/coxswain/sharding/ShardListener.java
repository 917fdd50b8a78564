package io.coxswain.sharding;

import io.coxswain.model.JobKey;
import io.vertx.core.Future;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a {@link ShardCoordinator} needs from the operator that does the work of its shards. */
public interface ShardListener {
  /** The jobs that have a request in flight. */
  Stream<JobKey> busy();

  /** Completes once none of these jobs has. */
  Future<Void> settled(Predicate<JobKey> jobs);

  /** The jobs that this replica owns have changed. */
  void ownershipChanged();

  /** Until now, other replicas may have written to jobs that are about to be ours. */
  void takingOver();

  /** This replica was frozen or cut off for a while, so its watches may be dead. */
  void backInTouch();
}
