package io.coxswain.e2e;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits long enough for a busy host. A case that is going to pass never uses it all. */
final class LongAwait {
  private LongAwait() {}

  /** A command may fail meanwhile, as when it asks for a pod that is not there yet. */
  static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .atMost(Duration.ofMinutes(6))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofSeconds(1))
        .ignoreException(RealCluster.CommandFailed.class);
  }
}
