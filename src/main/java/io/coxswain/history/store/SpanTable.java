package io.coxswain.history.store;

import io.coxswain.history.timeline.Period;
import io.coxswain.history.timeline.Phase;
import io.coxswain.history.timeline.Span;
import io.coxswain.history.timeline.Usage;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Reads and writes one job's spans, from which usage is added up. */
record SpanTable(Handle sql, long job) {

  List<Span> all() {
    return sql.select("SELECT * FROM spans WHERE job = ? ORDER BY starts_at, pod", job)
        .map((row, unused) -> spanOf(row))
        .list();
  }

  /**
   * Makes these the spans since a time. Only those that differ are written, which for a job that
   * trains on is the last of each pod.
   */
  void replace(@Nullable Instant since, List<Span> spans) {
    Set<Span> missing = new LinkedHashSet<>(spans);
    PreparedBatch deletes = sql.prepareBatch("DELETE FROM spans WHERE id = ?");
    sql.select(
            "SELECT * FROM spans WHERE job = ? AND ends_at > ?",
            job,
            since == null ? Long.MIN_VALUE : since.toEpochMilli())
        .map((row, unused) -> Map.entry(row.getLong("id"), spanOf(row)))
        .forEach(
            stored -> {
              if (!missing.remove(stored.getValue())) {
                deletes.add(stored.getKey());
              }
            });
    deletes.execute();
    PreparedBatch inserts =
        sql.prepareBatch(
            """
            INSERT INTO spans (job, starts_at, ends_at, phase, attempt, pod, node, accelerators, cause, fault_node)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            """);
    for (Span span : missing) {
      inserts.add(
          job,
          span.period().from().toEpochMilli(),
          span.period().to().toEpochMilli(),
          span.phase().text(),
          span.attempt(),
          span.pod(),
          span.node(),
          span.accelerators(),
          span.cause(),
          span.faultNode());
    }
    inserts.execute();
  }

  Usage total() {
    return sql.select(
            "SELECT phase, SUM((ends_at - starts_at) * accelerators), SUM(ends_at - starts_at) FROM"
                + " spans WHERE job = ? GROUP BY phase",
            job)
        .reduceResultSet(
            Usage.ZERO,
            (sum, row, unused) ->
                sum.plusMillis(Phase.parse(row.getString(1)), row.getDouble(2), row.getDouble(3)));
  }

  private static Span spanOf(ResultSet row) throws SQLException {
    return new Span(
        new Period(Rows.time(row, "starts_at"), Rows.time(row, "ends_at")),
        Phase.parse(row.getString("phase")),
        row.getInt("attempt"),
        row.getString("pod"),
        row.getString("node"),
        row.getDouble("accelerators"),
        row.getString("cause"),
        row.getString("fault_node"));
  }
}
