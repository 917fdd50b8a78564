package io.coxswain.sharding;

import java.time.Duration;

/**
 * Holds the durations of the Lease protocol, under the names that client-go's leader election uses.
 * All replicas of a group must agree on them, so only tests use other values than {@link #DEFAULT}.
 *
 * @param renewInterval how often an idle replica writes its Lease
 * @param renewDeadline how long after sending its last successful renewal a replica may still write
 *     to jobs. It is shorter than the lease duration, so that the replica's last requests reach the
 *     API server before its successor's first
 * @param leaseDuration how long a Lease may stay unchanged before a peer deletes it
 */
public record LeaseTimings(Duration renewInterval, Duration renewDeadline, Duration leaseDuration) {
  public static final LeaseTimings DEFAULT =
      new LeaseTimings(Duration.ofSeconds(2), Duration.ofSeconds(6), Duration.ofSeconds(8));

  /** A renewal that times out still leaves time for a second try before the deadline. */
  Duration requestTimeout() {
    return renewDeadline.dividedBy(2);
  }

  Duration retryDelay() {
    return renewInterval.dividedBy(4);
  }

  /**
   * Returns how long a shard may have no owner before that is reported. A dead peer's shards wait
   * for one lease duration, and the requests that take them over may be slow.
   */
  Duration unownedGracePeriod() {
    return leaseDuration.multipliedBy(2);
  }
}
