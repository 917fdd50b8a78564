package io.coxswain.history.store;

import io.coxswain.history.timeline.Period;
import io.coxswain.history.timeline.Span;
import io.coxswain.history.timeline.Timeline;
import io.coxswain.history.timeline.Usage;
import io.coxswain.model.Job;
import io.coxswain.model.status.JobResult;
import io.coxswain.text.Json;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/**
 * Merges a snapshot into a job's record, within one transaction. Writing the same snapshot again,
 * or an older one, loses nothing and adds nothing.
 */
final class JobWriter {
  /** An estimate of a row with its index entries, for the size limit. */
  private static final int BYTES_PER_ROW = 200;

  /** Longer keys would not fit an index, and nobody types them. */
  private static final Pattern RESULT_KEY = Pattern.compile("[^\\p{Cc}\\p{Cs}]{1,200}");

  private record Stored(
      long id,
      long version,
      boolean complete,
      boolean hasOutcome,
      Instant countedUntil,
      @Nullable Instant deleted) {}

  private final Handle sql;
  private final JobSnapshot snapshot;
  private final Job job;

  JobWriter(Handle sql, JobSnapshot snapshot) {
    this.sql = sql;
    this.snapshot = snapshot;
    this.job = snapshot.job();
  }

  /** Returns the usage that no write has returned before. */
  Usage write() {
    Stored stored = lock();
    Optional<Timeline> known = JobRecords.timelineOf(sql, stored.id());
    Timeline timeline = known.orElse(Timeline.EMPTY).mergedWith(snapshot.timeline());
    // After a restore of etcd, a job can finish with a lower version than it once had.
    boolean finishes = job.isFinished() && !stored.hasOutcome();
    boolean isNewer =
        job.version() > stored.version()
            || (job.version() == stored.version() && stored.deleted() == null);
    if (known.isEmpty() || finishes || (isNewer && (job.isFinished() || !stored.hasOutcome()))) {
      describe(stored.id(), known.isEmpty());
    }

    List<Span> spans = timeline.spans();
    SpanTable spanTable = new SpanTable(sql, stored.id());
    spanTable.replace(timeline.settledUntil(), spans);
    new LogTable(sql, stored.id())
        .add(snapshot.logs(), key -> timeline.status().blames(key.attempt(), key.pod()));
    sql.createUpdate(
            "UPDATE documents SET timeline = :timeline, accelerator_hours = :hours WHERE job ="
                + " :job")
        .bind("job", stored.id())
        .bind("timeline", Json.write(timeline.settled()))
        .bind("hours", Json.write(spanTable.total().acceleratorHours()))
        .execute();

    Period uncounted =
        new Period(
            stored.countedUntil(),
            Collections.max(List.of(stored.countedUntil(), snapshot.certainUntil())));
    updateRecord(stored, uncounted.to());
    if (finishes) {
      OutcomeFeed.append(sql, stored.id());
    }
    return Usage.of(spans, uncounted);
  }

  /** Creates the job's row if need be. Either way, other writers of this job now wait. */
  private Stored lock() {
    return sql.createQuery(
            """
            INSERT INTO jobs (uid, kind, namespace, name, state, created_at, recorded_at)
            VALUES (:uid, :kind, :namespace, :name, '', :created, 0)
            ON CONFLICT (uid) DO UPDATE SET version = jobs.version
            RETURNING id, version, complete, outcome_position, counted_until, deleted_at
            """)
        .bind("uid", job.id().uid())
        .bind("kind", job.id().kind().name())
        .bind("namespace", job.id().namespace())
        .bind("name", job.id().name())
        .bind("created", job.created().toEpochMilli())
        .map(
            (row, unused) ->
                new Stored(
                    row.getLong("id"),
                    row.getLong("version"),
                    row.getInt("complete") == 1,
                    row.getObject("outcome_position") != null,
                    Rows.time(row, "counted_until"),
                    Rows.optionalTime(row, "deleted_at")))
        .one();
  }

  /** Stores the parts that only the newest version of the job decides. */
  private void describe(long id, boolean isNew) {
    if (isNew) {
      sql.execute(
          "INSERT INTO scopes (namespace, kind) VALUES (?, ?) ON CONFLICT DO NOTHING",
          job.id().namespace(),
          job.id().kind().name());
    }
    sql.execute(
        "UPDATE jobs SET state = ?, version = ? WHERE id = ?",
        job.status().state().name(),
        job.version(),
        id);
    sql.execute(
        """
        INSERT INTO documents (job, summary, detail, manifest) VALUES (?, ?, ?, ?)
        ON CONFLICT (job) DO UPDATE SET summary = excluded.summary, detail = excluded.detail,
          manifest = COALESCE(NULLIF(excluded.manifest, ''), documents.manifest)
        """,
        id,
        Json.write(snapshot.summary()),
        Json.write(snapshot.detail()),
        snapshot.manifest());
    replace("labels", id, job.labels(), String.class);
    Map<String, Double> numbers =
        new HashMap<>(JobResult.numbersOf(job.status().recovery().result()));
    numbers.keySet().removeIf(RESULT_KEY.asMatchPredicate().negate());
    replace("results", id, numbers, Double.class);
  }

  private <V> void replace(String table, long id, Map<String, V> entries, Class<V> type) {
    Map<String, V> stored =
        sql.select("SELECT name, value FROM " + table + " WHERE job = ?", id)
            .map(
                (row, unused) ->
                    Map.entry(row.getString("name"), type.cast(row.getObject("value"))))
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    if (!stored.equals(entries)) {
      sql.execute("DELETE FROM " + table + " WHERE job = ?", id);
      PreparedBatch inserts =
          sql.prepareBatch("INSERT INTO " + table + " (job, name, value) VALUES (?, ?, ?)");
      entries.forEach((name, value) -> inserts.add(id, name, value));
      inserts.execute();
    }
  }

  private void updateRecord(Stored stored, Instant countedUntil) {
    long bytes =
        sql.createQuery(
                """
                SELECT octet_length(summary) + octet_length(detail) + octet_length(manifest) + octet_length(timeline)
                  + (SELECT COALESCE(SUM(octet_length(text)), 0) FROM logs WHERE job = :job)
                  + :perRow * (2 + (SELECT COUNT(*) FROM spans WHERE job = :job) + (SELECT COUNT(*) FROM labels WHERE job = :job)
                    + (SELECT COUNT(*) FROM results WHERE job = :job))
                FROM documents WHERE job = :job
                """)
            .bind("job", stored.id())
            .bind("perRow", BYTES_PER_ROW)
            .mapTo(Long.class)
            .one();
    sql.createUpdate(
            """
            UPDATE jobs SET recorded_at = :time, deleted_at = :deleted, complete = :complete, counted_until = :counted, bytes = :bytes
            WHERE id = :job
            """)
        .bind("job", stored.id())
        .bind("time", snapshot.time().toEpochMilli())
        .bind("deleted", Rows.millis(deletionTime(stored.deleted())))
        .bind("complete", stored.complete() || snapshot.complete() ? 1 : 0)
        .bind("counted", countedUntil.toEpochMilli())
        .bind("bytes", bytes)
        .execute();
  }

  /** A job that is seen after it was taken for deleted exists after all, as after a restore. */
  private @Nullable Instant deletionTime(@Nullable Instant stored) {
    Instant seen = snapshot.deleted();
    if (stored == null) {
      return seen;
    }
    if (seen == null) {
      return snapshot.time().isAfter(stored) ? null : stored;
    }
    return seen.isBefore(stored) ? seen : stored;
  }
}
