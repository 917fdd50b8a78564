package io.coxswain.history.store;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;

/**
 * Numbers the finished jobs in the order in which their outcomes were committed.
 *
 * <p>A sequence would not do: a writer could take a number and commit after a later one had been
 * read. So the number comes from one row, whose lock the writer holds until it commits.
 */
public final class OutcomeFeed {
  /** The cursor that skips every outcome so far. */
  public static final String NOW = "now";

  private static final Pattern CURSOR = Pattern.compile("(\\p{XDigit}{8})-(\\d{1,18})");

  /**
   * A part of the feed.
   *
   * @param next the cursor to ask with next, also if there were no jobs
   * @param more whether to ask again at once
   */
  public record Page(List<ListedJob> jobs, String next, boolean more) {}

  /** Outcomes after the cursor are no longer known. The message says what to do. */
  public static final class CursorExpiredException extends RuntimeException {
    CursorExpiredException(String why) {
      super(
          why
              + ", so outcomes may have been missed. Ask without a cursor to resume after the"
              + " missing ones, or with the cursor now for new ones only.",
          null,
          false,
          false);
    }
  }

  /** Tells one database's cursors from another's by {@code instance}. */
  private record State(String instance, long last, long pruned) {
    String cursorAt(long position) {
      return instance + "-" + position;
    }
  }

  private OutcomeFeed() {}

  public static boolean isCursor(String text) {
    return text.isEmpty() || text.equals(NOW) || CURSOR.matcher(text).matches();
  }

  /** Call this last in a transaction, since every other job's outcome waits for its commit. */
  static void append(Handle sql, long job) {
    sql.execute("UPDATE history_state SET last_outcome = last_outcome + 1");
    sql.execute(
        "UPDATE jobs SET outcome_position = (SELECT last_outcome FROM history_state) WHERE id = ?",
        job);
  }

  static long last(Handle sql) {
    return stateOf(sql).last();
  }

  static Page read(Handle sql, JobSelection selection, String cursor, long upTo, int limit) {
    State state = stateOf(sql);
    long after = positionOf(cursor, state);
    long last = Math.max(after, Math.min(upTo, state.last()));
    List<ListedJob> jobs =
        selection
            .query(
                sql,
                "SELECT "
                    + ListedJob.COLUMNS
                    + ", j.outcome_position FROM jobs j JOIN documents d ON d.job = j.id WHERE"
                    + " {selected} AND j.outcome_position > :after AND j.outcome_position <= :last"
                    + " ORDER BY j.outcome_position LIMIT :limit")
            .bind("after", after)
            .bind("last", last)
            .bind("limit", limit + 1)
            .map(
                (row, unused) -> ListedJob.of(row, state.cursorAt(row.getLong("outcome_position"))))
            .list();
    // This is checked after the query, because jobs may have been pruned while it ran.
    if (after < stateOf(sql).pruned()) {
      if (CURSOR.matcher(cursor).matches()) {
        throw new CursorExpiredException("The cursor is older than the history's retention");
      }
      return read(sql, selection, cursor, upTo, limit);
    }
    return jobs.size() > limit
        ? new Page(jobs.subList(0, limit), jobs.get(limit - 1).cursor(), true)
        : new Page(jobs, state.cursorAt(last), false);
  }

  private static long positionOf(String cursor, State state) {
    Matcher parts = CURSOR.matcher(cursor);
    if (!parts.matches()) {
      return cursor.equals(NOW) ? state.last() : state.pruned();
    }
    long position = Long.parseLong(parts.group(2));
    if (!parts.group(1).equals(state.instance()) || position > state.last()) {
      throw new CursorExpiredException(
          "The cursor is from another database, or from before this one was restored");
    }
    return position;
  }

  private static State stateOf(Handle sql) {
    return sql.select("SELECT instance, last_outcome, pruned_outcome FROM history_state")
        .map((row, unused) -> new State(row.getString(1), row.getLong(2), row.getLong(3)))
        .one();
  }
}
