package io.coxswain.operator.history;

import io.coxswain.history.HistoryUnavailableException;
import io.coxswain.history.HistoryUrl;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs when writes to the history fail, and when they work again. One event loop owns it. */
final class DatabaseHealth {
  private static final Logger LOG = LoggerFactory.getLogger(DatabaseHealth.class);
  private static final Duration WARNING_INTERVAL = Duration.ofMinutes(1);

  private final HistoryUrl url;
  private boolean up;
  private boolean announced;
  private Instant nextWarning = Instant.EPOCH;
  private Instant retryAt = Instant.EPOCH;

  DatabaseHealth(HistoryUrl url) {
    this.url = url;
  }

  /** Whether the last write worked. It is false before the first. */
  boolean isUp() {
    return up;
  }

  boolean hasFailed() {
    return !up && retryAt.isAfter(Instant.EPOCH);
  }

  boolean mayTry(Instant now) {
    return !now.isBefore(retryAt);
  }

  void wrote() {
    up = true;
    if (!announced) {
      announced = true;
      LOG.info("Recording the history in {}", url);
    }
  }

  void failed(Throwable cause, Instant now) {
    up = false;
    retryAt = now.plusSeconds(1);
    if (now.isAfter(nextWarning)) {
      nextWarning = now.plus(WARNING_INTERVAL);
      announced = false;
      if (cause instanceof HistoryUnavailableException) {
        LOG.warn(
            "Cannot write the history to {}; jobs go on, and their records wait: {}",
            url,
            cause.getMessage());
      } else {
        LOG.error("Cannot record a job in the history", cause);
      }
    }
  }
}
