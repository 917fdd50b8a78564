package io.coxswain.history.store;

import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Prunes the jobs that left the cluster longest ago. One that still exists is never pruned, because
 * it would be recorded again and appear in the feed twice.
 */
record Retention(Database database) {
  private static final int BATCH = 200;

  /** Every replica reports a deletion, and a late report must find the job's record. */
  private static final Duration MIN_AGE = Duration.ofMinutes(1);

  /** Returns the bytes that are left. Replicas that prune at once arrive at the same cut-off. */
  long prune(Duration maxAge, long maxBytes, Instant now) {
    long expired = now.minus(Durations.max(maxAge, MIN_AGE)).toEpochMilli();
    pruneUpTo(expired);
    database.query(sql -> sql.execute("DELETE FROM gaps WHERE ends_at <= ?", expired));
    database.updateStatistics();
    long bytes = database.query(Retention::size);
    if (bytes <= maxBytes) {
      return bytes;
    }
    database
        .query(sql -> newestSurplus(sql, maxBytes))
        .ifPresent(cutOff -> pruneUpTo(Math.min(cutOff, now.minus(MIN_AGE).toEpochMilli())));
    return database.query(Retention::size);
  }

  /** Sums the records, because neither database's files shrink when rows are deleted. */
  private static long size(Handle sql) {
    return sql.select("SELECT COALESCE(SUM(bytes), 0) FROM jobs").mapTo(Long.class).one();
  }

  private static Optional<Long> newestSurplus(Handle sql, long maxBytes) {
    return sql.select(
            """
            SELECT MAX(deleted_at)
            FROM (SELECT deleted_at, SUM(bytes) OVER (ORDER BY deleted_at DESC NULLS FIRST) AS kept FROM jobs) newest_first
            WHERE kept > ?
            """,
            maxBytes)
        .mapTo(Long.class)
        .findOne();
  }

  /** Small transactions keep the recorder from waiting for a lock. */
  private void pruneUpTo(long deletedAt) {
    int pruned;
    do {
      pruned = database.transaction(sql -> pruneBatch(sql, deletedAt));
    } while (pruned == BATCH);
  }

  private static int pruneBatch(Handle sql, long deletedAt) {
    List<Long> positions =
        sql.select(
                """
                DELETE FROM jobs WHERE id IN (SELECT id FROM jobs WHERE deleted_at <= ? ORDER BY deleted_at LIMIT ?)
                RETURNING COALESCE(outcome_position, 0)
                """,
                deletedAt,
                BATCH)
            .mapTo(Long.class)
            .list();
    positions.stream()
        .max(Comparator.naturalOrder())
        .ifPresent(
            last ->
                sql.execute(
                    "UPDATE history_state SET pruned_outcome = ? WHERE pruned_outcome < ?",
                    last,
                    last));
    return positions.size();
  }
}
