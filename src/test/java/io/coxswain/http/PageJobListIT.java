package io.coxswain.http;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.Job;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.MostlyWaits;
import io.coxswain.view.SampleJobs;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;

/** Tests the live table of jobs, its filters and its order. */
@MostlyWaits
class PageJobListIT {
  @RegisterExtension static final Browser BROWSER = Browser.shared();
  private static final String NAMES = ".row a";
  private static final String FOCUS = ":focus";
  private static final String TOP_OF_FOCUS = "document.activeElement.getBoundingClientRect().top";

  private final TestHttpServer server = new TestHttpServer();

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void theTableFollowsAJobFromCreationToDeletion() {
    BROWSER.open(server.page(), "");
    BROWSER.await(".notice", "No jobs yet");
    BROWSER.screenshot("empty");

    server.put(SampleJobs.of("mnist", JobState.PENDING, "Waiting for a GPU"));
    BROWSER.await(".row", "mnist", "Pending", "Waiting for a GPU");
    Job failed = SampleJobs.of("mnist", JobState.FAILED, "Out of memory");
    server.put(failed);
    BROWSER.await(".row", "Failed", "Out of memory");
    assertThat(BROWSER.texts(NAMES)).containsExactly("mnist");
    server.remove(failed);
    BROWSER.await(".notice", "No jobs yet");
  }

  @Test
  void tenThousandJobsCanBeScrolledAndFilteredWhileFewRowsAreRendered() {
    server.put(SampleJobs.many(10_000, "All is well"));
    BROWSER.open(server.page(), "");
    BROWSER.await(".total", "10,000 jobs");

    BROWSER.press("/", Keys.ARROW_DOWN, Keys.END, Keys.ARROW_UP);
    BROWSER.await(FOCUS, "job-09998");
    assertThat(BROWSER.texts(NAMES)).hasSizeLessThan(60);
    BROWSER.screenshot("ten-thousand");

    BROWSER.press(Keys.HOME);
    BROWSER.click(".tiles [data-state=Failed]");
    BROWSER.await(".total", "1,666 of 10,000");
    BROWSER.click("option[value=team-1]");
    BROWSER.press("/", "JOB-001");
    eventually(() -> assertThat(BROWSER.texts(NAMES)).containsExactly("job-00101", "job-00161"));

    BROWSER.open(server.page(), BROWSER.evaluate("location.hash"));
    BROWSER.await(".total", "2 of 10,000");
    BROWSER.press("/", Keys.END, "x");
    BROWSER.await(".notice", "No job matches");
  }

  @Test
  void filtersInTheUrlIgnoreLetterCaseAndAnUnknownStateIsNamed() {
    server.put(
        SampleJobs.of("good", JobState.RUNNING, ""), SampleJobs.of("bad", JobState.FAILED, ""));

    BROWSER.open(server.page(), "#/?state=failed&kind=tfjob&namespace=ML");

    BROWSER.awaitTexts(NAMES, "bad");
    BROWSER.await("[aria-pressed=true]", "Failed");
    BROWSER.awaitTexts("option:checked", "ml", "TFJob");

    BROWSER.open(server.page(), "#/?state=broken");
    BROWSER.await(".notice", "\"broken\" is not a state");
  }

  @Test
  void aLabelSelectorPicksTheSameJobsAsInTheApi() {
    server.put(
        PageJobs.succeeded("a", "{'team': 'ml', 'example.com/sweep': 'lr-7'}", ""),
        PageJobs.succeeded("b", "{'team': 'speech', 'flag': ''}", ""),
        PageJobs.succeeded("c", "{}", ""));
    ApiTestClient api = new ApiTestClient(server.page(), "");
    BROWSER.open(server.page(), "");
    BROWSER.await(".row", "example.com/sweep=lr-7");

    for (String selector :
        List.of(
            "team=ml",
            "team != ml",
            "team==ML",
            "team",
            "! team",
            "flag=",
            "constructor",
            "team notin (ml,x)",
            "team in(speech, ml), example.com/sweep=lr-7 ,!other",
            "flag in (a,)")) {
      BROWSER.type("#labelSelector", selector);
      assertThat(BROWSER.texts(NAMES)).as(selector).isEqualTo(api.names(query(selector)));
      assertThat(BROWSER.texts("[aria-invalid=true]")).as(selector).isEmpty();
    }
    for (String selector :
        List.of("=ml", "team=ml,", "team=m l", "team in (ml", "!team=ml", "a/b/c")) {
      BROWSER.type("#labelSelector", selector);
      BROWSER.await(".notice", "is not a label requirement");
      assertThat(api.problem("/api/v1/jobs" + query(selector), 400)).contains("labelSelector");
    }
  }

  @Test
  void aJobThatLosesALabelLeavesTheFilteredTable() {
    server.put(
        PageJobs.succeeded("a", "{'team': 'ml'}", ""),
        PageJobs.succeeded("b", "{'team': 'ml'}", ""));
    BROWSER.open(server.page(), "#/jobs/ml/TFJob/a");
    BROWSER.click(".labels a");
    BROWSER.awaitTexts(NAMES, "a", "b");

    server.put(PageJobs.succeeded("a", "{'team': 'speech'}", ""));

    BROWSER.awaitTexts(NAMES, "b");
  }

  @Test
  void jobsCanBeSortedByAKeyOfTheirResults() {
    server.put(
        PageJobs.succeeded("a-text", "{}", "All done"),
        PageJobs.succeeded("b-middle", "{}", "{\"epochs\": 3, \"score\": 9.5}"),
        PageJobs.succeeded("c-high", "{}", "{\"loss\": NaN, \"score\": 10}"),
        PageJobs.succeeded("d-low", "{}", "{\"score\": -1e-7}"));
    BROWSER.open(server.page(), "");

    BROWSER.choose("#sort", "desc:score");
    BROWSER.awaitTexts(NAMES, "c-high", "b-middle", "d-low", "a-text");
    BROWSER.await(".result", "score 9.5 epochs 3", "score -1e-7", "All done");
    BROWSER.choose("#sort", "asc:score");
    BROWSER.awaitTexts(NAMES, "d-low", "b-middle", "c-high", "a-text");

    BROWSER.click("#job-uid-of-b-middle");
    BROWSER.awaitTexts(".job-result :is(dt, dd)", "epochs", "3", "score", "9.5");
  }

  @Test
  void anUpdateKeepsSelectedTextAndTheRowsInView() {
    server.put(SampleJobs.many(300, "Waiting for 3 pods"));
    BROWSER.open(server.page(), "");
    BROWSER.await(".total", "300 jobs");
    BROWSER.press("/", Keys.ARROW_DOWN, Keys.PAGE_DOWN, Keys.PAGE_DOWN);
    String top = BROWSER.evaluate(TOP_OF_FOCUS);
    BROWSER.select(".row:focus-within .outcome p", "Waiting".length());

    server.put(SampleJobs.many(300, "Waiting for 2 pods"));
    server.put(SampleJobs.of("a-newcomer", JobState.PENDING, ""));

    BROWSER.await(".total", "301 jobs");
    BROWSER.await(".row:focus-within", "2 pods");
    assertThat(BROWSER.evaluate("getSelection().toString()")).isEqualTo("Waiting");
    assertThat(BROWSER.evaluate(TOP_OF_FOCUS)).isEqualTo(top);
  }

  private static String query(String selector) {
    return "?labelSelector=" + URLEncoder.encode(selector, StandardCharsets.UTF_8);
  }
}
