package io.coxswain.testing;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/**
 * Polls an assertion until it passes. The time limit only ends a failing test, so it is generous.
 */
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
