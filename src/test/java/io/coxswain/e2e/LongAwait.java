package io.coxswain.e2e;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Polls for a condition, with a time limit that is long enough for a busy host. */
final class LongAwait {
  private LongAwait() {}

  /** Ignores failed commands while it waits, such as a read of a pod that does not exist yet. */
  static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .atMost(Duration.ofMinutes(6))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(250))
        .ignoreException(RealCluster.CommandFailed.class);
  }
}
