package io.coxswain.testing;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Waiting for a condition. The limit is there to end a failing test, not to measure anything. */
public final class Await {
  public static final Duration LIMIT = Duration.ofSeconds(90);

  private Await() {}

  public static void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .atMost(LIMIT)
        .untilAsserted(assertion);
  }
}
