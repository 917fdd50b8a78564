package io.coxswain.history.store;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.history.HistoryUnavailableException;
import io.coxswain.history.HistoryUrl;
import io.coxswain.history.SampleRecord;
import io.coxswain.history.logs.RunLog;
import io.coxswain.history.timeline.Gaps;
import io.coxswain.history.timeline.Period;
import io.coxswain.history.timeline.Phase;
import io.coxswain.history.timeline.Span;
import io.coxswain.history.timeline.Usage;
import io.coxswain.model.Job;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.testing.TestPostgres;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import io.coxswain.view.JobFilter;
import io.coxswain.view.history.HistoryParameters;
import io.coxswain.view.history.HistoryView;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** Runs the same tests on an SQLite file and on a real PostgreSQL. */
@ParameterizedClass
@ValueSource(strings = {"SQLite", "PostgreSQL"})
class HistoryStoreIT {
  private static final Instant START = JobScenario.START;
  private static final Instant LATER = START.plus(Duration.ofDays(100));
  private static final Path STORED = Path.of("src/test/resources/compatibility/history");
  private static final ResourceKind TFJOB = JobFilter.kindNamed("TFJob");

  @Parameter String engine;
  @TempDir Path directory;
  private HistoryUrl url;
  private HistoryStore store;

  @BeforeEach
  void open() {
    url =
        HistoryUrl.parse(
                engine.equals("SQLite")
                    ? directory.resolve("a new folder?/history.db").toString()
                    : TestPostgres.shared().newDatabase())
            .orElseThrow();
    store = new HistoryStore(url);
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void aRepeatedOrOutdatedWriteChangesNothing() {
    SampleRecord finished = threeAttempts(job("j", 0).read());
    Usage first = finished.writeTo(store);
    RecordedJob recorded = find("j");
    List<Span> spans = store.spans(recorded);

    Usage again = finished.writeTo(store);
    new SampleRecord(
            SampleRecord.job("ml", "j", JobState.RUNNING, START)
                .set("/metadata/resourceVersion", "'3'")
                .read())
        .attempt("30m", "1h", ReasonCode.PYTHON_EXCEPTION, "KeyError")
        .writeTo(store);

    assertThat(first.podHours())
        .satisfies(hours -> assertThat(hours.total()).isCloseTo(2 * (4.5 + 1 / 6.0), within(1e-9)));
    assertThat(again).isEqualTo(Usage.ZERO);
    assertThat(find("j").detail()).isEqualTo(recorded.detail());
    assertThat(find("j").timeline().status()).isEqualTo(recorded.timeline().status());
    assertThat(store.spans(recorded)).isEqualTo(spans);
    assertThat(names(outcomes("", 10).jobs())).containsExactly("j");
  }

  @ParameterizedTest
  @CsvSource({
    "NAMESPACE, '', 'ml:8.0/48.0/2.7/16.0 ads:8.0/16.0/0.0/0.0'",
    "NODE, '', 'gpu-1:8.0/32.0/1.3/12.0 gpu-0:8.0/32.0/1.3/4.0'",
    "CAUSE, '', 'null:16.0/64.0/0.0/0.0 Stalled:0.0/0.0/2.7/8.0 PythonException:0.0/0.0/0.0/8.0'",
    "LABEL, team, 'speech:8.0/48.0/2.7/16.0 null:8.0/16.0/0.0/0.0'"
  })
  void usageIsGrouped(UsageRequest.GroupBy groupBy, String label, String expected) {
    threeAttempts(job("j", 0).set("/metadata/labels", "{'team': 'speech'}").read()).writeTo(store);
    new SampleRecord(SampleRecord.job("ads", "k", JobState.SUCCEEDED, START).read())
        .attempt("30m", "1h", null, "")
        .writeTo(store);

    UsageReport report =
        store.usage(new UsageRequest(JobSelection.ALL, new Period(START, LATER), groupBy, label));

    assertThat(
            report.groups().stream()
                .map(group -> group.key() + ":" + hours(group))
                .collect(joining(" ")))
        .isEqualTo(expected);
    assertThat(hours(report.total())).isEqualTo("16.0/64.0/2.7/16.0");
    assertThat(report.total().jobs()).isEqualTo(2);
  }

  @Test
  void periodsThatCutThroughAJobAddUpToIt() {
    Usage whole = threeAttempts(job("j", 0).read()).writeTo(store);

    Usage sum = Usage.ZERO;
    for (Instant from = START.minusSeconds(1000);
        from.isBefore(START.plusSeconds(20_000));
        from = from.plusSeconds(2345)) {
      sum = sum.plus(usage(new Period(from, from.plusSeconds(2345))).total().usage());
    }

    for (Phase phase : Phase.values()) {
      assertThat(sum.acceleratorHours().of(phase))
          .isPositive()
          .isCloseTo(whole.acceleratorHours().of(phase), within(1e-9));
    }
    assertThat(hours(usage(new Period(START.plusSeconds(900), START.plusSeconds(3600))).total()))
        .isEqualTo("4.0/8.0/0.0/0.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | e d c b a",
        "order=asc | a b c d e",
        "sort=loss | c a d e b",
        "sort=loss&order=desc | d a c e b",
        "labelSelector=sweep=lr | c b a",
        "labelSelector=sweep!=lr | e d",
        "labelSelector=sweep,sweep notin (lr) | d",
        "labelSelector=!sweep | e",
        "labelSelector=sweep in (lr,wd)&sort=loss | c a d b",
        "state=failed | b",
        "search=% | ''",
        "search=D&namespace=ml&kind=tfjob | d",
        "kind=jaxjob | ''"
      })
  void pagesFollowEachOtherWithNoJobTwiceOrMissing(String query, String expected) {
    trial("a", 0, "lr", "0.5");
    new SampleRecord(
            SampleRecord.job("ml", "b", JobState.FAILED, START)
                .set("/metadata/labels", "{'sweep': 'lr'}")
                .read())
        .writeTo(store);
    trial("c", 1, "lr", "-1e-9");
    trial("d", 2, "wd", "0.5");
    new SampleRecord(job("e", 3).read()).writeTo(store);
    Map<String, String> given = new HashMap<>();
    Stream.of(query.split("&", -1))
        .filter(each -> !each.isEmpty())
        .map(each -> each.split("=", 2))
        .forEach(each -> given.put(each[0], each[1]));

    for (int limit : List.of(1, 2, 3, 10)) {
      given.put("limit", Integer.toString(limit));
      given.remove("cursor");
      List<String> names = new ArrayList<>();
      List<ListedJob> page;
      do {
        HistoryParameters parameters = new HistoryParameters(given);
        page = store.page(parameters.page(parameters.selection(null)));
        names.addAll(names(page.subList(0, Math.min(limit, page.size()))));
        given.put("cursor", page.size() > limit ? page.get(limit - 1).cursor() : "");
      } while (page.size() > limit);
      assertThat(String.join(" ", names)).as("in pages of %d", limit).isEqualTo(expected);
    }
  }

  @Test
  void aGrantCoversOnlyItsKindAndTheJobsSinceItsNamespaceWasCreated() {
    new SampleRecord(job("old", 0).read()).writeTo(store);
    new SampleRecord(job("new", 5).read()).writeTo(store);
    List<Visibility.Grant> grants =
        new ArrayList<>(
            List.of(
                new Visibility.Grant("ml", "TFJob", START.plusSeconds(5)),
                new Visibility.Grant("ml", "JAXJob", START)));
    IntStream.range(0, 1500)
        .forEach(n -> grants.add(new Visibility.Grant("other-" + n, "TFJob", START)));

    assertThat(visibleTo(new Visibility(Set.of("JAXJob"), grants))).containsExactly("new");
    assertThat(visibleTo(new Visibility(Set.of("TFJob"), List.of()))).containsExactly("new", "old");
    assertThat(visibleTo(new Visibility(Set.of(), List.of()))).isEmpty();
  }

  @Test
  void aReaderOfTheFeedMissesNothingWhileSeveralReplicasWriteTheSameJobs() throws Exception {
    List<String> all = IntStream.range(0, 60).mapToObj(n -> "job-" + n).toList();
    List<JobSnapshot> snapshots =
        all.stream().map(name -> new SampleRecord(job(name, 0).read()).snapshot()).toList();
    String cursor = outcomes("", 1).next();
    CompletableFuture<?> writers =
        CompletableFuture.allOf(
            IntStream.range(0, 4)
                .mapToObj(
                    seed ->
                        CompletableFuture.runAsync(
                            () -> {
                              List<JobSnapshot> shuffled = new ArrayList<>(snapshots);
                              Collections.shuffle(shuffled, new Random(seed));
                              try (HistoryStore replica = new HistoryStore(url)) {
                                shuffled.forEach(replica::write);
                              }
                            },
                            task -> new Thread(task).start()))
                .toArray(CompletableFuture[]::new));

    List<String> seen = new ArrayList<>();
    for (boolean done = false; !done; ) {
      boolean written = writers.isDone();
      OutcomeFeed.Page page = outcomes(cursor, 7);
      seen.addAll(names(page.jobs()));
      cursor = page.next();
      done = written && !page.more();
    }

    writers.get();
    assertThat(seen).containsExactlyInAnyOrderElementsOf(all);
    assertThat(outcomes(OutcomeFeed.NOW, 7))
        .isEqualTo(new OutcomeFeed.Page(List.of(), cursor, false));
  }

  @Test
  void oldJobsArePrunedAndACursorFromBeforeThemIsRefused() {
    String beforeAll = outcomes("", 1).next();
    new SampleRecord(job("exists", 0).read()).writeTo(store);
    threeAttempts(job("old", 0).read()).deleted().writeTo(store);
    String afterOld = outcomes("", 10).next();
    new SampleRecord(job("recent", (int) Duration.ofDays(90).toSeconds()).read())
        .deleted()
        .writeTo(store);

    store.prune(Duration.ofDays(30), Long.MAX_VALUE, LATER);

    assertThat(visibleTo(null)).containsExactly("recent", "exists");
    assertThat(count("spans") + count("logs")).isZero();
    assertThat(names(outcomes(afterOld, 10).jobs())).containsExactly("recent");
    assertThat(names(outcomes("", 10).jobs())).containsExactly("recent");
    assertThatThrownBy(() -> outcomes(beforeAll, 10))
        .hasMessageContaining("older than the history's retention");
    assertThatThrownBy(() -> outcomes("00000000-3", 10)).hasMessageContaining("another database");
    assertThatThrownBy(() -> outcomes(afterOld + "00", 10)).hasMessageContaining("restored");
  }

  @Test
  void beyondTheSizeTheJobsThatWereDeletedFirstGo() {
    new SampleRecord(job("exists", 0).read()).writeTo(store);
    IntStream.range(0, 5)
        .forEach(
            n ->
                new SampleRecord(job("j" + n, n).read())
                    .attempt("1s", "1s", null, "x".repeat(30_000))
                    .deleted()
                    .writeTo(store));

    assertThat(store.prune(Durations.NEVER, 100_000, LATER)).isBetween(60_000L, 100_000L);
    assertThat(visibleTo(null)).containsExactly("j4", "j3", "exists");
    assertThat(store.prune(Durations.NEVER, 1, LATER)).isPositive();
    assertThat(visibleTo(null)).containsExactly("exists");
  }

  @Test
  void anAttemptKeepsItsFirstCulpritAndItsLastLogWithinTheCap() {
    JobSnapshot base =
        new SampleRecord(job("j", 0).read())
            .attempt("1s", "1s", ReasonCode.POD_FAILED, "first\0 \u001b[31mfailure")
            .snapshot();
    List<RunLog> logs = new ArrayList<>(base.logs());
    for (int run = 1; run <= 20; run++) {
      logs.add(
          new RunLog(
              new RunLog.Key(0, "j-worker-1", run, "tensorflow", 0),
              "worker-1",
              "",
              START.plusSeconds(100 + run),
              run == 20 ? 0 : 1,
              false,
              "run " + run));
    }
    IntStream.rangeClosed(1, 120)
        .forEach(
            n ->
                logs.add(
                    new RunLog(
                        new RunLog.Key(n, "p", 0, "c", 0), "worker-0", "", START, 1, false, "")));

    store.write(
        new JobSnapshot(
            base.job(),
            base.summary(),
            base.detail(),
            base.manifest(),
            base.timeline(),
            logs,
            true,
            START,
            START,
            null));

    RecordedJob job = find("j");
    assertThat(store.logs(job, 0))
        .extracting(RunLog::text)
        .containsExactlyInAnyOrder(
            "first failure", "run 14", "run 15", "run 16", "run 17", "run 18", "run 19", "run 20");
    assertThat(IntStream.rangeClosed(0, 120).filter(attempt -> store.logs(job, attempt).isEmpty()))
        .containsExactlyElementsOf(IntStream.rangeClosed(10, 30).boxed().toList());
  }

  @Test
  void aTemporaryClustersJobExistsForAsLongAsItIsConfirmed() {
    Stream.of("mine", "other")
        .forEach(name -> new SampleRecord(job(name, 0).read()).writeTo(store));
    List<String> mine = List.of(find("mine").uid());
    List<String> other = List.of(find("other").uid());

    store.confirm(other, START.plusSeconds(20), START);
    store.confirm(mine, START.plusSeconds(70), START.plusSeconds(10));
    assertThat(find("other").deleted()).isNull();

    store.confirm(mine, START.plusSeconds(200), START.plusSeconds(140));
    assertThat(find("mine").deleted()).isNull();
    assertThat(find("other").deleted()).isEqualTo(START.plusSeconds(20));

    // Its process was only stopped.
    store.confirm(other, START.plusSeconds(210), START.plusSeconds(150));
    assertThat(find("other").deleted()).isNull();
  }

  @Test
  void aPeriodThatNoReplicaCoveredIsAGap() {
    store.covered(new Period(START, START.plusSeconds(100)));
    store.covered(new Period(START.plusSeconds(130), START.plusSeconds(200)));
    store.covered(new Period(START.plusSeconds(900), START.plusSeconds(910)));
    assertThat(usage(new Period(START, LATER)).gaps())
        .containsExactly(new Period(START.plusSeconds(200), START.plusSeconds(900)));

    store.covered(new Period(START.plusSeconds(130), START.plusSeconds(920)));
    assertThat(usage(new Period(START, LATER)).gaps()).isEmpty();
  }

  /**
   * Each release's rows are kept as SQL, beside the version of the schema that they fit. Never
   * change such a file: users have databases like it.
   */
  @Test
  void whatAnEarlierReleaseStoredIsStillReadWhole() throws IOException {
    try (Database first = new Database(url, "1")) {
      first.query(sql -> sql.createScript(uncheckedRead("v1.sql")).execute());
    }

    RecordedJob job = find("train");
    ObjectNode read = Json.object();
    read.set(
        "course",
        HistoryView.course(
            job.uid(),
            job.timeline(),
            store.spans(job),
            Gaps.of(job.timeline(), job.created(), job.deleted())));
    read.set(
        "logs",
        HistoryView.logs(
            0, store.logs(job, 0), key -> job.timeline().status().blames(0, key.pod()), Set.of()));
    read.set("outcomes", HistoryView.outcomes(outcomes("0a1b2c3d-0", 10)));
    read.set("manifest", Json.parse(job.manifest()));

    if (System.getProperty("regenerate") != null) {
      Files.writeString(STORED.resolve("v1.json"), read.toPrettyString() + "\n");
    }
    assertThat(Json.parse(Json.write(read))).isEqualTo(Json.parse(uncheckedRead("v1.json")));
    assertThat(Json.parse(Json.write(job.timeline())))
        .as("every stored field survives the next write")
        .isEqualTo(Json.parse(query("SELECT timeline FROM documents")));
    assertThat(query("SELECT checksum FROM flyway_schema_history WHERE version = '1'"))
        .as("a released migration must not change")
        .isEqualTo("1699023840");
  }

  @Test
  void aDatabaseThatCannotBeOpenedGivesItsCauseAndNoPassword() throws IOException {
    String broken =
        url instanceof HistoryUrl.Postgres postgres
            ? "postgresql://coxswain:wrong-password@" + postgres.address()
            : Files.writeString(
                    directory.resolve("notes.txt"), "This file is not a database. ".repeat(9))
                .toString();

    try (HistoryStore other = new HistoryStore(HistoryUrl.parse(broken).orElseThrow())) {
      assertThatThrownBy(other::scopes)
          .isInstanceOf(HistoryUnavailableException.class)
          .hasMessageContaining(
              engine.equals("SQLite") ? "not a database" : "authentication failed")
          .hasMessageNotContaining("wrong-password");
    }
  }

  private static SampleJob job(String name, int second) {
    return SampleRecord.job("ml", name, JobState.SUCCEEDED, START.plusSeconds(second));
  }

  private static SampleRecord threeAttempts(Job job) {
    return new SampleRecord(job)
        .attempt("30m", "1h", ReasonCode.PYTHON_EXCEPTION, "KeyError")
        .attempt("30m", "1h", ReasonCode.STALLED, "")
        .attempt("30m", "1h", null, "done");
  }

  private void trial(String name, int second, String sweep, String loss) {
    new SampleRecord(
            job(name, second)
                .set("/metadata/labels", "{'sweep': '" + sweep + "'}")
                .set("/status/coxswain/result", "'{\\'loss\\': " + loss + ", \\'\\\\u0000\\': 1}'")
                .read())
        .writeTo(store);
  }

  private RecordedJob find(String name) {
    return store.find(TFJOB, "ml", name, "").orElseThrow();
  }

  private OutcomeFeed.Page outcomes(String cursor, int limit) {
    return store.outcomes(JobSelection.ALL, cursor, Long.MAX_VALUE, limit);
  }

  private UsageReport usage(Period period) {
    return store.usage(
        new UsageRequest(JobSelection.ALL, period, UsageRequest.GroupBy.NAMESPACE, ""));
  }

  private List<String> visibleTo(Visibility visibility) {
    return names(
        store.page(
            new PageRequest(
                new HistoryParameters(Map.of()).selection(visibility), "", true, 100, null)));
  }

  private int count(String table) {
    return Integer.parseInt(query("SELECT COUNT(*) FROM " + table));
  }

  private String query(String statement) {
    try (Database database = new Database(url)) {
      return database.query(sql -> sql.select(statement).mapTo(String.class).one());
    }
  }

  private static String uncheckedRead(String file) {
    try {
      return Files.readString(STORED.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> names(List<ListedJob> jobs) {
    return jobs.stream().map(job -> Json.text(job.summary(), "name")).toList();
  }

  private static String hours(UsageReport.Group group) {
    return Stream.of(Phase.values())
        .map(
            phase -> String.format(Locale.ROOT, "%.1f", group.usage().acceleratorHours().of(phase)))
        .collect(joining("/"));
  }
}
