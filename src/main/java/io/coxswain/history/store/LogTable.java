package io.coxswain.history.store;

import static java.util.Comparator.comparing;

import io.coxswain.history.logs.RunLog;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;

/** Reads and writes one job's logs, and keeps them within their limits. */
record LogTable(Handle sql, long job) {
  /** A job with more attempts keeps the logs of its first ten and of its newest. */
  static final int MAX_ATTEMPTS = 100;

  private static final int FIRST_ATTEMPTS = 10;

  List<RunLog> of(int attempt) {
    return sql.select("SELECT * FROM logs WHERE job = ? AND attempt = ?", job, attempt)
        .map(
            (row, unused) ->
                new RunLog(
                    new RunLog.Key(
                        attempt,
                        row.getString("pod"),
                        row.getInt("generation"),
                        row.getString("container"),
                        row.getInt("run")),
                    row.getString("replica"),
                    row.getString("node"),
                    Rows.time(row, "ended_at"),
                    row.getObject("exit_code") == null
                        ? null
                        : Integer.valueOf(row.getInt("exit_code")),
                    row.getInt("truncated") == 1,
                    row.getString("text")))
        .list();
  }

  void add(List<RunLog> logs, Predicate<RunLog.Key> blamed) {
    if (logs.isEmpty()) {
      return;
    }
    logs.forEach(this::put);
    logs.stream()
        .map(log -> log.key().attempt())
        .distinct()
        .forEach(attempt -> trim(attempt, blamed));
    List<Integer> attempts =
        sql.select("SELECT DISTINCT attempt FROM logs WHERE job = ? ORDER BY attempt", job)
            .mapTo(Integer.class)
            .list();
    if (attempts.size() > MAX_ATTEMPTS) {
      sql.execute(
          "DELETE FROM logs WHERE job = ? AND attempt >= ? AND attempt < ?",
          job,
          attempts.get(FIRST_ATTEMPTS),
          attempts.get(FIRST_ATTEMPTS + attempts.size() - MAX_ATTEMPTS));
    }
  }

  /** The log of a run that has ended is never replaced by one that was read while it ran. */
  private void put(RunLog log) {
    RunLog.Key key = log.key();
    sql.createUpdate(
            """
            INSERT INTO logs (job, attempt, pod, generation, container, run, replica, node, ended_at, exit_code, truncated, text)
            VALUES (:job, :attempt, :pod, :generation, :container, :run, :replica, :node, :time, :exitCode, :truncated, :text)
            ON CONFLICT (job, attempt, pod, generation, container, run) DO UPDATE
            SET ended_at = excluded.ended_at, exit_code = excluded.exit_code, truncated = excluded.truncated, text = excluded.text
            WHERE logs.exit_code IS NULL OR excluded.exit_code IS NOT NULL
            """)
        .bind("job", job)
        .bind("attempt", key.attempt())
        .bind("pod", key.pod())
        .bind("generation", key.generation())
        .bind("container", key.container())
        .bind("run", key.run())
        .bind("replica", log.replica())
        .bind("node", log.node())
        .bind("time", log.time().toEpochMilli())
        .bind("exitCode", log.exitCode())
        .bind("truncated", log.truncated() ? 1 : 0)
        .bind("text", log.printable())
        .execute();
  }

  /**
   * Keeps the first culprit, the newest log, and then the newest culprits. Outside a gang, one
   * attempt can have any number of failures before its end.
   */
  private void trim(int attempt, Predicate<RunLog.Key> blamed) {
    List<RunLog> logs = of(attempt).stream().sorted(RunLog.culpritsFirst(blamed)).toList();
    Set<RunLog> byPriority =
        new LinkedHashSet<>(List.of(logs.get(0), Collections.max(logs, comparing(RunLog::time))));
    logs.stream()
        .filter(log -> log.isCulprit(blamed))
        .sorted(comparing(RunLog::time).reversed())
        .forEach(byPriority::add);
    byPriority.addAll(logs);
    byPriority.stream()
        .skip(RunLog.MAX_PER_ATTEMPT)
        .map(RunLog::key)
        .forEach(
            key ->
                sql.execute(
                    "DELETE FROM logs WHERE job = ? AND attempt = ? AND pod = ? AND generation = ?"
                        + " AND container = ? AND run = ?",
                    job,
                    attempt,
                    key.pod(),
                    key.generation(),
                    key.container(),
                    key.run()));
  }
}
