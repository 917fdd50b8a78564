package io.coxswain.operator;

import io.coxswain.kube.watch.WatchTimings;
import io.coxswain.sharding.LeaseTimings;
import java.time.Duration;

/** Timings for tests that would otherwise wait out the shipped ones. */
public final class TestTimings {
  /**
   * Shortens what an operator merely waits for. It keeps the deadlines of watches and Leases, which
   * a busy machine would miss if they were short.
   */
  public static final OperatorTimings SHORT =
      shortWith(
          new WatchTimings(
              WatchTimings.DEFAULT.watchTimeout(),
              WatchTimings.DEFAULT.idleMargin(),
              Duration.ofMillis(200),
              Duration.ofSeconds(1)),
          LeaseTimings.DEFAULT);

  private TestTimings() {}

  /** Returns {@link #SHORT} with other timings for watches and Leases. */
  public static OperatorTimings shortWith(WatchTimings watches, LeaseTimings leases) {
    return new OperatorTimings(
        watches,
        leases,
        /* autoscalerInterval= */ Duration.ofMillis(500),
        /* crdPollInterval= */ Duration.ofMillis(250),
        /* podEventDelay= */ Duration.ofMillis(500),
        /* reportInterval= */ Duration.ofMillis(100));
  }
}
