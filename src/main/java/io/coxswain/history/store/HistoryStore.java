package io.coxswain.history.store;

import io.coxswain.history.HistoryUnavailableException;
import io.coxswain.history.HistoryUrl;
import io.coxswain.history.logs.RunLog;
import io.coxswain.history.timeline.Period;
import io.coxswain.history.timeline.Span;
import io.coxswain.history.timeline.Usage;
import io.coxswain.model.ResourceKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.statement.PreparedBatch;

/**
 * Everything that can be asked of the history's database. Any thread may use it. A method throws
 * {@link HistoryUnavailableException} if the database fails.
 */
public final class HistoryStore implements AutoCloseable {
  /** A kind that has had a job in a namespace. */
  public record Scope(String namespace, String kind) {}

  /** A job whose deletion has not been recorded. */
  public record Undeleted(String uid, String namespace, String kind) {}

  /** A job that has ended, and whose record lacks nothing up to this version. */
  public record Complete(String uid, long version, boolean deleted) {}

  private final Database database;

  public HistoryStore(HistoryUrl url) {
    this.database = new Database(url);
  }

  /** Merges a snapshot into its job's record, and returns the usage that is new to the metrics. */
  public Usage write(JobSnapshot snapshot) {
    return database.transaction(sql -> new JobWriter(sql, snapshot).write());
  }

  /** Returns those of the jobs that are complete. */
  public List<Complete> completeAmong(List<String> uids) {
    return uids.isEmpty()
        ? List.of()
        : database.query(
            sql ->
                sql.createQuery(
                        "SELECT uid, version, deleted_at FROM jobs WHERE complete = 1 AND uid IN"
                            + " (<uids>)")
                    .bindList("uids", uids)
                    .map(
                        (row, unused) ->
                            new Complete(
                                row.getString(1), row.getLong(2), row.getObject(3) != null))
                    .list());
  }

  /** Returns the jobs that were last recorded before a time, and still existed then. */
  public List<Undeleted> undeleted(Instant recordedBefore) {
    return database.query(
        sql ->
            sql.select(
                    "SELECT uid, namespace, kind FROM jobs WHERE deleted_at IS NULL AND recorded_at"
                        + " < ?",
                    recordedBefore.toEpochMilli())
                .map(
                    (row, unused) ->
                        new Undeleted(row.getString(1), row.getString(2), row.getString(3)))
                .list());
  }

  /** Records that a job was found to be gone, when nobody saw its deletion. */
  public void markDeleted(String uid, Instant time) {
    database.query(
        sql ->
            sql.execute(
                "UPDATE jobs SET deleted_at = ? WHERE uid = ? AND deleted_at IS NULL",
                time.toEpochMilli(),
                uid));
  }

  /**
   * For temporary clusters that share a history: notes that these jobs still exist, and takes any
   * that no cluster has confirmed since a time for deleted when it was last seen.
   */
  public void confirm(List<String> uids, Instant now, Instant expireBefore) {
    database.transaction(
        sql -> {
          PreparedBatch updates =
              sql.prepareBatch("UPDATE jobs SET recorded_at = ?, deleted_at = NULL WHERE uid = ?");
          uids.forEach(uid -> updates.add(now.toEpochMilli(), uid));
          updates.execute();
          return sql.execute(
              "UPDATE jobs SET deleted_at = recorded_at WHERE deleted_at IS NULL AND recorded_at <"
                  + " ?",
              expireBefore.toEpochMilli());
        });
  }

  /** Notes that a replica has missed no job in this period. */
  public void covered(Period period) {
    database.transaction(
        sql -> {
          RecordingGaps.covered(sql, period);
          return period;
        });
  }

  /** Prunes jobs by age and then by size, and returns the bytes that are left. */
  public long prune(Duration maxAge, long maxBytes, Instant now) {
    return new Retention(database).prune(maxAge, maxBytes, now);
  }

  public List<Scope> scopes() {
    return database.query(
        sql ->
            sql.select("SELECT namespace, kind FROM scopes")
                .map((row, unused) -> new Scope(row.getString(1), row.getString(2)))
                .list());
  }

  /** Returns one job more than the request's limit if another page follows. */
  public List<ListedJob> page(PageRequest request) {
    return database.query(sql -> new JobPages(sql, request).select());
  }

  /** Finds a job by its UID or, if that is empty, the newest of a name. */
  public Optional<RecordedJob> find(ResourceKind kind, String namespace, String name, String uid) {
    return database.query(sql -> JobRecords.find(sql, kind, namespace, name, uid));
  }

  public List<Span> spans(RecordedJob job) {
    return database.query(sql -> new SpanTable(sql, job.id()).all());
  }

  public List<RunLog> logs(RecordedJob job, int attempt) {
    return database.query(sql -> new LogTable(sql, job.id()).of(attempt));
  }

  public UsageReport usage(UsageRequest request) {
    return database.query(sql -> UsageReport.of(sql, request));
  }

  /** Returns the position of the newest outcome in the feed. */
  public long lastOutcome() {
    return database.query(OutcomeFeed::last);
  }

  /**
   * Reads the feed from a cursor up to a position.
   *
   * @throws OutcomeFeed.CursorExpiredException if outcomes after the cursor are lost
   */
  public OutcomeFeed.Page outcomes(JobSelection jobs, String cursor, long upTo, int limit) {
    return database.query(sql -> OutcomeFeed.read(sql, jobs, cursor, upTo, limit));
  }

  @Override
  public void close() {
    database.close();
  }
}
