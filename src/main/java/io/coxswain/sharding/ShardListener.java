package io.coxswain.sharding;

import io.coxswain.model.JobKey;
import io.vertx.core.Future;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Lets a {@link ShardCoordinator} report changes of ownership to the operator, and ask it which
 * requests are still in flight.
 */
public interface ShardListener {
  /** Returns the jobs that have a request in flight. */
  Stream<JobKey> jobsWithRequestsInFlight();

  /** Completes once no matching job has a request in flight. */
  Future<Void> drained(Predicate<JobKey> jobs);

  /** Called when the set of jobs that this replica owns has changed. */
  void ownershipChanged();

  /**
   * Called when this replica acquires shards to whose jobs another replica may have just written.
   */
  void takingOver();

  /**
   * Called after this replica was frozen or cut off for a while, so that its watches may be dead.
   */
  void leaseRenewedAfterLapse();
}
