package io.coxswain.operator;

import io.coxswain.kube.watch.WatchTimings;
import io.coxswain.sharding.LeaseTimings;
import java.time.Duration;

/**
 * The intervals and deadlines of an operator. Users cannot change them; tests pass shorter ones.
 *
 * @param autoscalerInterval how often elastic jobs are resized
 * @param crdPollInterval how often to look for a CRD that was missing at the start
 * @param podEventDelay how long a pod may stay in ContainerCreating before its Events are read
 * @param reportInterval the least time from a job's status write to one that only reports progress
 */
public record OperatorTimings(
    WatchTimings watches,
    LeaseTimings leases,
    Duration autoscalerInterval,
    Duration crdPollInterval,
    Duration podEventDelay,
    Duration reportInterval) {
  public static final OperatorTimings DEFAULT =
      new OperatorTimings(
          WatchTimings.DEFAULT,
          LeaseTimings.DEFAULT,
          Duration.ofSeconds(5),
          Duration.ofSeconds(5),
          Duration.ofSeconds(10),
          Duration.ofSeconds(1));
}
