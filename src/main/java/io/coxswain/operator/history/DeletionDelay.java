package io.coxswain.operator.history;

import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds the GC back from a job that is not recorded, for up to {@code history.gc-wait}. The
 * operator's event loop owns it.
 */
final class DeletionDelay {
  private static final Logger LOG = LoggerFactory.getLogger(DeletionDelay.class);

  /** A database that starts together with the operator has this long to come up. */
  private static final Duration MIN_OUTAGE = Duration.ofMinutes(1);

  private final Duration limit;
  private final DatabaseHealth health;
  private Instant nextWarning = Instant.EPOCH;

  DeletionDelay(Duration limit, DatabaseHealth health) {
    this.limit = limit;
    this.health = health;
  }

  /**
   * The time before this replica found the job due counts only during an outage of the database. So
   * restarts do not lengthen the wait, and yet jobs that expired while no operator ran, or before
   * the history was turned on, are recorded before they go.
   */
  boolean allows(TrackedJob tracked, Instant dueSince, Instant now) {
    if (tracked.isRecorded()) {
      return true;
    }
    if (tracked.foundDue == null || tracked.foundDue.isBefore(dueSince)) {
      tracked.foundDue = now;
    }
    Instant since = health.isDownSince(now.minus(MIN_OUTAGE)) ? dueSince : tracked.foundDue;
    boolean overdue = !now.isBefore(since.plus(limit));
    if (overdue && !limit.isZero() && now.isAfter(nextWarning)) {
      nextWarning = now.plusSeconds(60);
      LOG.warn(
          "Deleting {} before it is recorded, since it has waited for history.gc-wait",
          tracked.job.id());
    }
    return overdue;
  }
}
