package io.coxswain.bench;

import io.coxswain.history.HistoryUrl;
import io.coxswain.history.store.HistoryStore;
import io.coxswain.history.store.JobSelection;
import io.coxswain.history.store.PageRequest;
import io.coxswain.history.store.UsageRequest;
import io.coxswain.history.store.Visibility;
import io.coxswain.local.host.FileTrees;
import io.coxswain.testing.TestPostgres;
import io.coxswain.text.Json;
import io.coxswain.view.history.HistoryParameters;
import io.coxswain.view.history.HistoryView;
import io.coxswain.view.history.UsageView;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Measures pages of the history and a month's usage, at two numbers of jobs, on both databases. It
 * times the queries and the rendering of their JSON, without HTTP.
 *
 * <p>The jobs are spread evenly over a year and 50 namespaces, in sweeps of 40. Each has one label,
 * one result and two spans. SQL generates the rows, and their documents hold only a short summary.
 */
public final class HistoryBenchmark {
  private static final Instant END = Instant.parse("2026-01-01T00:00:00Z");
  private static final long YEAR = Duration.ofDays(365).toMillis();

  private final Map<String, List<Double>> millis = new LinkedHashMap<>();

  private HistoryBenchmark() {}

  /** Takes the two numbers of jobs, by default 100,000 and 1,000,000. */
  public static void main(String[] arguments) throws Exception {
    List<Integer> sizes =
        arguments.length == 0
            ? List.of(100_000, 1_000_000)
            : Stream.of(arguments).map(Integer::valueOf).toList();
    Path directory = Files.createTempDirectory("coxswain-history");
    try (TestPostgres postgres =
        new TestPostgres("-c fsync=off -c shared_buffers=1GB -c max_wal_size=8GB")) {
      Map<String, List<HistoryUrl>> databases = new LinkedHashMap<>();
      databases.put(
          "SQLite",
          sizes.stream()
              .<HistoryUrl>map(size -> new HistoryUrl.Embedded(directory.resolve(size + ".db")))
              .toList());
      databases.put(
          "PostgreSQL",
          sizes.stream()
              .map(size -> HistoryUrl.parse(postgres.newDatabase()).orElseThrow())
              .toList());
      // Both are filled at once to save time, and nothing is measured until both are done.
      databases.values().parallelStream()
          .forEach(
              urls ->
                  IntStream.range(0, sizes.size())
                      .forEach(index -> fill(urls.get(index), sizes.get(index))));
      databases.forEach((engine, urls) -> new HistoryBenchmark().run(engine, urls, sizes));
    } finally {
      FileTrees.delete(directory);
    }
  }

  private void run(String engine, List<HistoryUrl> urls, List<Integer> sizes) {
    // The smaller one is measured twice, and its first times only warm the compiler.
    for (HistoryUrl url : List.of(urls.get(0), urls.get(0), urls.get(1))) {
      try (HistoryStore store = new HistoryStore(url)) {
        long middle = END.toEpochMilli() - YEAR / 2;
        Visibility team =
            new Visibility(
                Set.of(), List.of(new Visibility.Grant("team-7", "TFJob", Instant.EPOCH)));
        page(store, "first page", Map.of(), null);
        page(store, "page in the middle", Map.of("cursor", middle + "_1"), null);
        page(store, "page of failed jobs", Map.of("state", "failed"), null);
        page(store, "page of one team's user", Map.of(), team);
        page(store, "page sorted by a result", Map.of("sort", "loss"), null);
        page(
            store, "one sweep, sorted", Map.of("labelSelector", "sweep=s77", "sort", "loss"), null);
        page(store, "search for a rare name", Map.of("search", "job-77777"), null);
        usage(store, "namespace");
        usage(store, "node");
      }
    }
    System.out.printf(
        "%-28s %,10d %,10d %6s%n", engine + ", median ms", sizes.get(0), sizes.get(1), "ratio");
    millis.forEach(
        (name, times) ->
            System.out.printf(
                "%-28s %10.1f %10.1f %6.1f%n",
                name, times.get(1), times.get(2), times.get(2) / times.get(1)));
  }

  private void page(
      HistoryStore store, String name, Map<String, String> query, Visibility visibility) {
    Map<String, String> given = new HashMap<>(query);
    given.put("limit", "100");
    HistoryParameters parameters = new HistoryParameters(given);
    PageRequest request = parameters.page(parameters.selection(visibility));
    measure(
        name,
        query.containsKey("search") ? 3 : 101,
        () -> HistoryView.page(store.page(request), request.limit()));
  }

  private void usage(HistoryStore store, String groupBy) {
    UsageRequest request =
        new HistoryParameters(Map.of("groupBy", groupBy)).usage(JobSelection.ALL, END);
    measure(
        "month's usage by " + groupBy,
        3,
        () -> new UsageView(request, store.usage(request)).toJson());
  }

  /** As many runs again come first, to warm the compiler and the caches. */
  private void measure(String name, int runs, Supplier<JsonNode> query) {
    double[] times = new double[2 * runs];
    for (int run = 0; run < times.length; run++) {
      long start = System.nanoTime();
      if (!Json.write(query.get()).contains("acceleratorHours")) {
        throw new IllegalStateException(name + " found nothing");
      }
      times[run] = (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(times, runs, times.length);
    millis.computeIfAbsent(name, unused -> new ArrayList<>()).add(times[runs + runs / 2]);
  }

  private static void fill(HistoryUrl url, int jobs) {
    try (HistoryStore store = new HistoryStore(url)) {
      store.scopes();
    }
    boolean isFile = url instanceof HistoryUrl.Embedded;
    Properties login = new Properties();
    if (url instanceof HistoryUrl.Postgres postgres) {
      login.putAll(postgres.properties());
    }
    try (Connection connection =
            DriverManager.getConnection((isFile ? "jdbc:sqlite:" : "jdbc:") + url, login);
        Statement sql = connection.createStatement()) {
      // These skip the checks of foreign keys and the waits for the disk, while filling only.
      for (String setting :
          isFile
              ? List.of("PRAGMA synchronous = OFF", "PRAGMA cache_size = -1000000")
              : List.of("SET session_replication_role = replica")) {
        sql.execute(setting);
      }
      for (String statement : statements(jobs)) {
        sql.execute(statement);
      }
      // PostgreSQL's autovacuum would do this in time, and the history does it for SQLite.
      sql.execute(isFile ? "PRAGMA optimize = 0x10002" : "VACUUM ANALYZE");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<String> statements(int jobs) {
    String created = (END.toEpochMilli() - YEAR) + " + i * " + YEAR / jobs;
    String spans =
        "INSERT INTO spans (job, starts_at, ends_at, phase, attempt, pod, node, accelerators,"
            + " cause, fault_node)";
    return List.of(
        "INSERT INTO jobs (id, uid, kind, namespace, name, state, created_at, recorded_at,"
            + " deleted_at, outcome_position) WITH RECURSIVE n(i) AS (SELECT CAST(1 AS BIGINT)"
            + " UNION ALL SELECT i + 1 FROM n WHERE i < "
            + jobs
            + ")"
            + " SELECT i, 'uid-' || (10000000 + i), 'TFJob', 'team-' || (i / 40 % 50), 'job-' || i,"
            + " CASE WHEN i % 10 = 0 THEN 'FAILED' ELSE 'SUCCEEDED' END, "
            + created
            + ", 0, "
            + created
            + ", i FROM n",
        "INSERT INTO documents (job, summary, detail, manifest) SELECT id, '{\"name\": \"' || name"
            + " || '\"}', '{}', '' FROM jobs ORDER BY id",
        "INSERT INTO labels SELECT id, 'sweep', 's' || (id / 40) FROM jobs ORDER BY id",
        "INSERT INTO results SELECT id, 'loss', (id * 7919 % 100003) / 1000.0 FROM jobs ORDER BY"
            + " id",
        spans
            + " SELECT id, created_at, created_at + 60000, 'starting', 0, name, 'gpu-' || (id %"
            + " 200), 8, '', '' FROM jobs",
        spans
            + " SELECT id, created_at + 60000, created_at + 3600000, 'training', 0, name, 'gpu-' ||"
            + " (id % 200), 8, '', '' FROM jobs");
  }
}
