package io.coxswain.history.store;

import io.coxswain.history.timeline.Period;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * Keeps the periods in which no replica recorded. A job that came and went in one has no record, so
 * it has no gap of its own.
 */
final class RecordingGaps {
  /** Replicas report twice as often, so a restart that takes seconds leaves no gap. */
  private static final Duration TOLERANCE = Duration.ofMinutes(1);

  private static final int MAX_LISTED = 100;

  private RecordingGaps() {}

  /** Notes that a replica has missed no job in this period, and adds a gap for any time before. */
  static void covered(Handle sql, Period period) {
    long from = period.from().toEpochMilli();
    sql.execute(
        """
        INSERT INTO gaps (starts_at, ends_at)
        SELECT recorded_until, ? FROM history_state WHERE recorded_until > 0 AND recorded_until < ?
        ON CONFLICT DO NOTHING
        """,
        from,
        from - TOLERANCE.toMillis());
    // A replica that was cut off from the database closes the gap that a newer one took it for.
    sql.execute("DELETE FROM gaps WHERE starts_at >= ?", from);
    sql.execute(
        "UPDATE history_state SET recorded_until = ? WHERE recorded_until < ?",
        period.to().toEpochMilli(),
        period.to().toEpochMilli());
  }

  static List<Period> within(Handle sql, Period period) {
    return sql.select(
            "SELECT starts_at, ends_at FROM gaps WHERE ends_at > ? AND starts_at < ? ORDER BY"
                + " starts_at LIMIT ?",
            period.from().toEpochMilli(),
            period.to().toEpochMilli(),
            MAX_LISTED)
        .map((row, unused) -> new Period(Rows.time(row, "starts_at"), Rows.time(row, "ends_at")))
        .list();
  }
}
