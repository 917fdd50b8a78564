package io.coxswain.operator.history;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.history.HistoryUnavailableException;
import io.coxswain.history.HistoryUrl;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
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
  private @Nullable Instant downSince;

  DatabaseHealth(HistoryUrl url) {
    this.url = url;
  }

  /** Whether the last write worked. It is false before the first. */
  boolean isUp() {
    return up;
  }

  boolean hasFailed() {
    return downSince != null;
  }

  /** Whether writes were failing at this time already, and none has worked since. */
  boolean isDownSince(Instant time) {
    return downSince != null && !downSince.isAfter(time);
  }

  boolean mayTry(Instant now) {
    return !now.isBefore(retryAt);
  }

  void wrote() {
    up = true;
    downSince = null;
    if (!announced) {
      announced = true;
      LOG.info("Recording the history in {}", url);
    }
  }

  void failed(Throwable cause, Instant now) {
    up = false;
    downSince = requireNonNullElse(downSince, now);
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
