package io.coxswain.http;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.history.HistoryUrl;
import io.coxswain.history.SampleRecord;
import io.coxswain.history.store.HistoryStore;
import io.coxswain.history.timeline.Period;
import io.coxswain.model.Job;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.MostlyWaits;
import io.coxswain.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Tests the views that read the history: its table, a job's plots and logs, and the usage. */
@MostlyWaits
class PageHistoryIT {
  @RegisterExtension static final Browser BROWSER = Browser.shared();
  private static final String NAMES = ".row a";
  private static final String TRIAL = "whisper-large-multilingual-finetune-lr-";
  private static final String GROUPS = ".usage-table tbody th";

  private static TestHttpServer server;

  @BeforeAll
  static void start(@TempDir Path directory) {
    server = PageSamples.serve(directory);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void theHistoryIsFilteredByLabelsAndSortedByAResult() {
    BROWSER.open(server.page(), "#/history");
    BROWSER.awaitTexts(".total", "6 jobs");
    BROWSER.await(
        ".row:nth-last-child(2)", "segmenter", "team=vision", "Deleted", "362.7", "took 11h 20m");

    BROWSER.type("#labelSelector", "sweep=lr");
    BROWSER.awaitTexts(".total", "4 jobs");
    BROWSER.choose("#sort", "desc:accuracy");

    BROWSER.awaitTexts(NAMES, TRIAL + "3e-4", TRIAL + "1e-4", TRIAL + "3e-5", TRIAL + "1e-3");
    BROWSER.await(".result", "accuracy 0.9342 loss 0.2281");
    BROWSER.type("#labelSelector", "sweep in (");
    BROWSER.await(".notice", "Check the filters", "label selector");
    BROWSER.open(server.page(), "#/history?state=failed&namespace=Vision");
    BROWSER.awaitTexts(NAMES, "segmenter");
  }

  @Test
  void aLongHistoryIsLoadedInPagesAndGoingBackLoadsThemAgain(@TempDir Path directory) {
    HistoryUrl url = new HistoryUrl.Embedded(directory.resolve("history.db"));
    try (HistoryStore store = new HistoryStore(url)) {
      for (int age = 0; age < 120; age++) {
        Instant created = JobScenario.START.minusSeconds(age);
        new SampleRecord(SampleRecord.job("ml", "job-" + age, JobState.FAILED, created).read())
            .deleted()
            .writeTo(store);
      }
    }
    try (TestHttpServer many = new TestHttpServer(null, false, HttpTimings.DEFAULT, url)) {
      BROWSER.open(many.page(), "#/history");
      BROWSER.awaitTexts(".total", "First 100 jobs");
      BROWSER.click("#more");
      BROWSER.awaitTexts(".row :focus", "job-100");
      BROWSER.awaitTexts(".total", "120 jobs");
      BROWSER.press(Keys.END, Keys.ENTER);
      BROWSER.await(".warning", "was deleted on");

      BROWSER.back();

      BROWSER.awaitTexts(".row :focus", "job-119");
      assertThat(BROWSER.isInView(":focus")).isTrue();
    }
  }

  @Test
  void timeThatTheHistoryMissedIsNamedInTheUsageAndOnAJobsPage(@TempDir Path directory) {
    Instant start = Instant.now().minus(Duration.ofDays(1)).truncatedTo(ChronoUnit.SECONDS);
    HistoryUrl url = new HistoryUrl.Embedded(directory.resolve("history.db"));
    try (HistoryStore store = new HistoryStore(url)) {
      Job job = SampleRecord.job("ml", "vanished", JobState.RUNNING, start).read();
      new SampleRecord(job).attempt("1m", "10m", null, "").writeTo(store);
      store.markDeleted(job.id().uid(), start.plus(Duration.ofHours(5)));
      for (int hour = 0; hour <= 5; hour++) {
        Instant time = start.plus(Duration.ofHours(hour));
        store.covered(new Period(time, time.plusSeconds(660)));
      }
    }
    try (TestHttpServer gapped = new TestHttpServer(null, false, HttpTimings.DEFAULT, url)) {
      BROWSER.open(gapped.page(), "#/usage");
      BROWSER.await(".warning", "Some time may be missing", "2 later periods");

      BROWSER.open(gapped.page(), "#/jobs/ml/TFJob/vanished");
      BROWSER.await("main", "was deleted on", "Some time may be missing");
    }
  }

  @Test
  void aJobsPageSplitsItsTimeAndPlotsItsStepAndLossWithTheRestarts() {
    BROWSER.open(server.page(), PageSamples.PRETRAINING);

    BROWSER.awaitTexts(".split-legend dd", "8h 44m 92%", "12m 0s 2%", "10m 0s 2%", "24m 0s 4%");
    assertThat(widthOf(".split [data-part=training]") / widthOf(".split")).isBetween(0.90, 0.93);
    BROWSER.await("#plot-step figcaption", "3,148");
    for (String plot : List.of("#plot-step", "#plot-loss")) {
      awaitCount(plot + " .marks span", 3);
      assertThat(BROWSER.texts(plot + " [role=img][aria-label$='3 restarts']")).hasSize(1);
    }
    // The first restart comes 180 minutes into the 558 that have steps.
    assertThat(
            Double.parseDouble(
                BROWSER.evaluate("parseFloat(document.querySelector('.marks span').style.left)")))
        .isBetween(32.0, 33.0);

    BROWSER.drag("#plot-step .u-over", 150);
    awaitCount("#plot-loss .marks span", 2);
    BROWSER.doubleClick("#plot-step .u-over");
    awaitCount(".marks span", 6);
  }

  @Test
  void aDeletedJobIsFoundByItsNameAndTheHistoryCompletesItsTimeline() {
    BROWSER.open(server.page(), "#/jobs/vision/TFJob/segmenter");

    BROWSER.await(".warning", "was deleted on");
    BROWSER.awaitTexts(
        ".timeline strong",
        "Created",
        "Attempt 0 began",
        "Restart in attempt 0 at step 1,441",
        "Attempt 1 began",
        "Restart in attempt 1 at step 2,522",
        "Attempt 2 began",
        "Failed",
        "Deleted");
    BROWSER.awaitTexts(".events .hint");
    BROWSER.screenshot("deleted");
  }

  @Test
  void theLogsOfEachAttemptAndReplicaCanBeReadAndDownloaded() throws IOException {
    BROWSER.open(server.page(), PageSamples.PRETRAINING);
    BROWSER.click("#logs-0");
    BROWSER.click("#sign-in-for-logs");
    BROWSER.paste(TestCluster.shared().token());
    BROWSER.press(Keys.ENTER);

    BROWSER.awaitTexts(".log h2", "llm-pretrain-worker-15", "llm-pretrain-worker-0");
    BROWSER.await(".log:first-child", "Caused the failure", "on gpu-15", "KeyError: 'tokens'");
    BROWSER.await("main", "2 of 16 replicas");
    assertThat(BROWSER.download(".log button"))
        .hasFileName("llm-pretrain-worker-15-attempt-0.log")
        .hasContent(PageSamples.TRACEBACK);

    BROWSER.choose("#attempt", "1");
    BROWSER.choose("#replica", "worker-15");
    BROWSER.awaitTexts(".log pre", "step 1742 loss 0.3921 <img src=x>");
    BROWSER.choose("#replica", "worker-3");
    BROWSER.await(".notice", "No logs");
  }

  @Test
  void aUserWhoMayNotReadLogsIsToldSo() {
    String token = TestCluster.shared().namespace().account("stranger");

    BROWSER.open(server.page(), "?token=" + token + PageSamples.PRETRAINING + "/logs");

    BROWSER.await(".notice", "Not allowed", "stranger may not");
  }

  @Test
  void aLiveLogIsFollowedUnlessItIsBeingRead() {
    String pod = "llm-pretrain-worker-2";
    server.podLogs.put(pod, "an early line\n".repeat(100) + "first");
    BROWSER.open(
        server.page(),
        "?token="
            + TestCluster.shared().token()
            + PageSamples.PRETRAINING
            + "/logs?replica=worker-2");
    BROWSER.await(".log pre", "first");
    BROWSER.awaitTexts(".total", "Following");
    assertThat(BROWSER.evaluate("document.querySelector('.log pre').scrollTop > 0"))
        .isEqualTo("true");

    BROWSER.select(".log pre", 2);
    server.podLogs.put(pod, "second");
    String reads =
        "performance.getEntries().filter(each => each.name.includes('/logs?uid')).length";
    BROWSER.awaitValue(reads + " > " + BROWSER.evaluate(reads), "true");
    BROWSER.await(".total", "Paused");
    BROWSER.await(".log pre", "first");

    BROWSER.evaluate("getSelection().removeAllRanges()");
    BROWSER.awaitTexts(".log pre", "second");
  }

  @Test
  void usageIsGroupedFilteredAndDownloaded() throws IOException {
    BROWSER.open(server.page(), "#/usage");
    BROWSER.awaitTexts(".summary h2", "1,904.0 accelerator hours in 6 jobs");
    BROWSER.awaitTexts(GROUPS, "research", "vision", "speech");
    BROWSER.await(".usage-table tbody tr:first-child", "1,117.9", "1,216.0", "6%");

    BROWSER.choose("#unit", "podHours");
    BROWSER.await(".summary h2", "238.0 pod hours");
    BROWSER.choose("#groupBy", "cause");
    BROWSER.await(GROUPS, "No cause", "Stalled", "Preempted");
    BROWSER.choose("#groupBy", "label");
    BROWSER.await(".notice", "Enter the key of the label");
    BROWSER.type("#label", "sweep");
    BROWSER.awaitTexts(GROUPS, "No such label", "lr");

    assertThat(Files.readAllLines(BROWSER.download("#csv")))
        .map(line -> line.replaceAll("^([^,]*,[^,]*),.*", "$1").replace("\"", ""))
        .containsExactly("label:sweep,jobs", ",2", "lr,4");
    BROWSER.click("#group-lr");
    BROWSER.awaitTexts(".total", "4 jobs");
  }

  @Test
  void usageCoversOnlyTheChosenPeriod() {
    BROWSER.open(server.page(), "#/usage");
    BROWSER.choose("#period", "24h");
    BROWSER.awaitTexts(GROUPS, "research", "speech");

    BROWSER.open(server.page(), "#/usage?period=dates&from=2020-02-29&to=2020-02-29");
    BROWSER.await(".notice", "No usage");
    BROWSER.open(server.page(), "#/usage?period=dates&from=2020-03-01&to=2020-02-29");
    BROWSER.await(".notice", "a last day that is not before it");
  }

  private static void awaitCount(String selector, int count) {
    eventually(() -> assertThat(BROWSER.texts(selector)).as(selector).hasSize(count));
  }

  private static double widthOf(String selector) {
    return Double.parseDouble(
        BROWSER.evaluate("document.querySelector('%s').offsetWidth".formatted(selector)));
  }
}
