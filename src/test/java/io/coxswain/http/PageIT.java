package io.coxswain.http;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.status.FailureLog;
import io.coxswain.model.status.FailureLog.Excerpt;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.coxswain.view.SampleJobs;
import java.time.Instant;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import tools.jackson.databind.node.ObjectNode;

/** Tests the web page in a real browser. */
class PageIT {
  private static final String NAMES = ".row a";
  private static final String FOCUS = ":focus";

  private static Browser browser;
  private TestHttpServer server = new TestHttpServer();

  @BeforeAll
  static void launch() {
    browser = new Browser();
  }

  @AfterAll
  static void quit() {
    browser.close();
  }

  @AfterEach
  void stop() {
    server.close();
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void theTableFollowsAJobFromCreationToDeletion() {
    browser.open(server.page(), "");
    browser.await(".notice", "No jobs yet");
    browser.screenshot("empty");

    server.put(SampleJobs.of("mnist", JobState.PENDING, "Waiting for a GPU"));
    browser.await(".row", "mnist", "Pending", "Waiting for a GPU");
    Job failed = SampleJobs.of("mnist", JobState.FAILED, "Out of memory");
    server.put(failed);
    browser.await(".row", "Failed", "Out of memory");
    assertThat(browser.texts(NAMES)).containsExactly("mnist");
    server.remove(failed);
    browser.await(".notice", "No jobs yet");
  }

  @Test
  void progressWarningsAndAKubeletsRestartsAreShown() {
    server.put(
        SampleJobs.withRecovery(
            JobState.RUNNING,
            """
            {'progress': {'step': 40, 'total': 9040, 'epoch': 0, 'stepsPerSecond': 2, 'time': '%s'},
             'warnings': ['The loss has been NaN since step 30']}
            """
                .formatted(Instant.now())));
    browser.open(server.page(), "");
    browser.await(".row", "step 40 of 9,040, epoch 0, 2.0 steps/s, 1h ", "left in this epoch");
    browser.screenshot("progress-table");
    browser.click(NAMES);
    browser.await(".facts", "step 40 of 9,040", "left in this epoch");
    browser.await(".stale", "NaN since step 30");
    browser.screenshot("progress");

    server.put(SampleJobs.restartedInPlace(JobState.FAILED, 2));

    browser.await(".facts", "2 of 2 (container restarts)");
    browser.await(
        ".timeline", "Container tensorflow of j-worker-1 restarted at step 5, using a retry");
  }

  @Test
  void tenThousandJobsCanBeScrolledAndFilteredWhileFewRowsAreRendered() {
    server.put(SampleJobs.many(10_000, "All is well"));
    browser.open(server.page(), "");
    browser.await(".total", "10,000 jobs");

    browser.press("/", Keys.ARROW_DOWN, Keys.END, Keys.ARROW_UP);
    browser.await(FOCUS, "job-09998");
    assertThat(browser.texts(NAMES)).hasSizeLessThan(60);
    browser.screenshot("ten-thousand");

    browser.click(".tiles [data-state=Failed]");
    browser.await(".total", "1,666 of 10,000");
    browser.click("option[value=team-1]");
    browser.press("/", "JOB-001");
    eventually(() -> assertThat(browser.texts(NAMES)).containsExactly("job-00101", "job-00161"));

    browser.open(server.page(), browser.evaluate("location.hash"));
    browser.await(".total", "2 of 10,000");
    browser.press("/", Keys.END, "x");
    browser.await(".notice", "No job matches");
  }

  @Test
  void theKeyboardOpensAJobsDetailsAndGoesBack() {
    JobScenario scenario =
        SampleJob.workers(3, "ExitCode").alone().start().exit("worker-0", 137).after("1m");
    server.show(scenario.runAll().exit("worker-1", 3));
    browser.open(server.page(), "#/?state=Failed");
    browser.await(NAMES, "j");

    browser.press("/", Keys.TAB, Keys.TAB, Keys.TAB);
    assertThat(browser.texts(FOCUS)).containsExactly("j");
    server.put(SampleJobs.of("a-newcomer", JobState.FAILED, ""));
    browser.await(NAMES, "a-newcomer");
    browser.press(Keys.ENTER);

    browser.await(".cause", scenario.cause());
    assertThat(browser.texts(".facts dt")).noneMatch("Active"::equalsIgnoreCase);
    browser.await(".timeline", "Created", "j-worker-0 replaced", "exit code 137", "Failed");
    browser.await(".replica", "j-worker-1", "on node-worker-1", "exit code 3");
    assertThat(browser.style("#replica-Worker-1", "backgroundColor"))
        .isNotEqualTo(browser.style("#replica-Worker-2", "backgroundColor"));
    browser.press(Keys.TAB);
    assertThat(browser.texts(FOCUS)).containsExactly("Sign in");
    browser.press(Keys.TAB, Keys.ARROW_RIGHT);
    browser.await(".replica", "j-worker-2", "Running");
    browser.screenshot("job");

    browser.press(Keys.ESCAPE);
    browser.await("[aria-pressed=true]", "Failed");
  }

  @Test
  void aJobsTextIsNeverParsedAsMarkupAndIsClearedWhenTheJobIsDeleted() {
    String markup = "<img src=x onerror=alert(1)><b>bold</b> &amp; \"quoted\"";
    Job job = SampleJobs.of("odd", JobState.FAILED, markup);
    server.put(job);

    browser.open(server.page(), "");
    browser.await(".row", markup);
    assertThat(browser.texts("main img, main b")).isEmpty();
    browser.click(NAMES);
    browser.await(".cause", markup);
    assertThat(browser.texts("main img, main b")).isEmpty();

    server.remove(job);
    browser.await(".notice", "No such job");
    assertThat(browser.texts(".cause")).isEmpty();
  }

  @Test
  void thePageReportsALostConnectionAndThenCatchesUp() {
    Job early = SampleJobs.of("early", JobState.RUNNING, "");
    server.put(early);
    server.ready.set(false);
    browser.open(server.page(), "");
    browser.await(".notice", "Cannot load the jobs", "starting");
    browser.screenshot("error");
    server.ready.set(true);
    browser.await(NAMES, "early");

    server.whileStopped(
        () -> {
          browser.await(".stale", "out of date");
          server.remove(early);
          server.put(SampleJobs.of("late", JobState.RUNNING, ""));
        });

    eventually(() -> assertThat(browser.texts(NAMES)).containsExactly("late"));
    assertThat(browser.texts(".stale")).isEmpty();
  }

  /** Every other test relies on the browser to report such errors. */
  @Test
  void theBrowserReportsWhatThePagesPolicyBlocks() {
    browser.open(server.page(), "");
    browser.await(".notice", "No jobs yet");

    browser.evaluate("document.body.setAttribute('style', 'color: red')");

    eventually(() -> assertThat(browser.errors()).anyMatch(error -> error.contains("style-src")));
  }

  @Test
  void thePageFollowsLightAndDark() {
    browser.open(server.page(), "");

    browser.setColorScheme("dark");
    assertThat(browser.style("body", "backgroundColor")).isEqualTo("rgb(14, 18, 24)");
    browser.setColorScheme("light");
    assertThat(browser.style("body", "backgroundColor")).isEqualTo("rgb(245, 246, 248)");
  }

  @Test
  void logsAreShownWithATokenFromTheUrlAndRefusedWithoutOne() {
    TestNamespace ours = TestCluster.shared().namespace();
    server.close();
    server = new TestHttpServer(ours.cluster().kubeconfig(), false);
    JobId id = new JobId(ours.kind(), ours.name(), "broken", "1234");
    Job failed =
        SampleJobs.of("broken", JobState.FAILED, "Pod broken-worker-1 failed: exit code 1");
    server.put(new Job(id, 1, 1, JobScenario.START, false, failed.spec(), failed.status()));
    String log = "step\n".repeat(100) + "Traceback\n  <b>KeyError</b>";
    Excerpt excerpt = SampleJobs.keyError("broken-worker-1", 0, true, "KeyError: '<b>lr</b>'");
    ObjectNode stored = Json.object().put("apiVersion", "coxswain.io/v1").put("kind", "FailureLog");
    stored.putObject("metadata").put("name", FailureLog.nameOf(id));
    stored.putArray("first").addPOJO(excerpt.withLog(log, excerpt.error()));
    ours.cluster().post(ApiPaths.collection(FailureLog.KIND, ours.name()), stored);
    String job = "#/jobs/" + ours.name() + "/TFJob/broken";

    browser.open(server.page(), job);
    browser.await(".logs", "pods/log");
    assertThat(browser.texts(".error")).isEmpty();
    browser.click(".logs button");
    browser.await("h1", "Sign in");

    browser.open(server.page(), "?token=" + ours.cluster().token() + job);
    browser.await(".logs pre", log);
    browser.await(".error", "KeyError at train.py:43", "'<b>lr</b>'", "line 43");
    assertThat(browser.texts("main b")).isEmpty();
    assertThat(browser.evaluate("location.search + location.hash")).isEqualTo(job);
    assertThat(browser.evaluate("document.querySelector('.logs pre').scrollTop > 0"))
        .isEqualTo("true");
    browser.screenshot("logs");
    browser.click("#sign-out");
    browser.await(".logs", "pods/log");
  }

  @Test
  void aUserSignsInWithAKubernetesTokenAndOut() {
    TestNamespace ours = TestCluster.shared().namespace();
    String token = AccessIT.grantedToken(ours, "member", AccessIT.READ_TFJOBS);
    server.close();
    server = new TestHttpServer(ours.cluster().kubeconfig());
    server.put(
        SampleJobs.of(ours.name(), "TFJob", "ours", JobState.RUNNING, ""),
        SampleJobs.of("theirs", JobState.RUNNING, ""));

    browser.open(server.page(), "");
    browser.await("h1", "Sign in");
    browser.press("made-up", Keys.ENTER);
    browser.await(".refusal", "does not accept");
    browser.screenshot("sign-in");
    browser.paste(token);
    browser.press(Keys.ENTER);
    eventually(() -> assertThat(browser.texts(NAMES)).containsExactly("ours"));

    browser.open(server.page(), "#/jobs/ml/TFJob/theirs");
    browser.await(".notice", "Not allowed");
    browser.click("#sign-out");
    browser.await("h1", "Sign in");
    assertThat(browser.evaluate("sessionStorage.length")).isEqualTo("0");
  }
}
