package io.coxswain.http;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.Job;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.MostlyWaits;
import io.coxswain.view.SampleJobs;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what all views of the page share: the connection's state, the colours and the policy. */
@MostlyWaits
class PageIT {
  @RegisterExtension static final Browser BROWSER = Browser.shared();
  private static final String NAMES = ".row a";

  private final TestHttpServer server = new TestHttpServer();

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void thePageReportsALostConnectionAndThenCatchesUp() {
    Job early = SampleJobs.of("early", JobState.RUNNING, "");
    server.put(early);
    server.ready.set(false);
    BROWSER.open(server.page(), "");
    BROWSER.await(".notice", "Cannot load the jobs", "starting");
    BROWSER.screenshot("error");
    server.ready.set(true);
    BROWSER.await(NAMES, "early");

    server.whileStopped(
        () -> {
          BROWSER.await(".warning", "out of date");
          server.remove(early);
          server.put(SampleJobs.of("late", JobState.RUNNING, ""));
        });

    eventually(() -> assertThat(BROWSER.texts(NAMES)).containsExactly("late"));
    assertThat(BROWSER.texts(".warning")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"#/", "#/jobs/ml/TFJob/mnist"})
  void noViewIsLiveWhileTheOperatorCannotReachTheApiServer(String view) {
    server.put(SampleJobs.of("mnist", JobState.RUNNING, ""));
    server.connected.set(false);
    BROWSER.open(server.page(), view);
    BROWSER.await("main", "mnist", "Running");

    BROWSER.awaitTexts("#connection", "Not live");
    BROWSER.await("#outage", "cannot reach the Kubernetes API server");

    server.connected.set(true);
    BROWSER.awaitTexts("#connection", "Live");
    BROWSER.awaitTexts("#outage", "");
  }

  @ParameterizedTest
  @CsvSource({"#/history, .notice", "#/usage, .notice", "#/jobs/ml/TFJob/mnist, .no-history"})
  void aViewThatNeedsAHistorySaysThatThereIsNone(String view, String selector) {
    server.put(SampleJobs.of("mnist", JobState.RUNNING, ""));

    BROWSER.open(server.page(), view);

    BROWSER.await(selector, "No history is configured", "history.url");
  }

  @Test
  void aJobsTextIsNeverParsedAsMarkup() {
    String markup = "<img src=x onerror=alert(1)><b>bold</b> &amp; \"quoted\"";
    server.put(
        SampleJobs.of("cause", JobState.FAILED, markup),
        PageJobs.succeeded("text", "{}", markup),
        PageJobs.succeeded("key", "{}", "{\"<img src=x>\": 1}"));

    BROWSER.open(server.page(), "");
    BROWSER.await(".row .outcome p:first-child", markup);
    BROWSER.await(".result", markup, "<img src=x> 1");
    assertThat(BROWSER.texts("main img")).isEmpty();
    Map.of("cause", markup, "text", markup, "key", "<img src=x>")
        .forEach(
            (name, text) -> {
              BROWSER.open(server.page(), "#/jobs/ml/TFJob/" + name);
              BROWSER.await("article", text);
              assertThat(BROWSER.texts("main img")).isEmpty();
            });
  }

  /** Every other test relies on the browser to report such errors. */
  @Test
  void theBrowserReportsWhatThePagesPolicyBlocks() {
    BROWSER.open(server.page(), "");
    BROWSER.await(".notice", "No jobs yet");

    BROWSER.evaluate("document.body.setAttribute('style', 'color: red')");

    eventually(() -> assertThat(BROWSER.errors()).anyMatch(error -> error.contains("style-src")));
  }

  @Test
  void thePageFollowsLightAndDark() {
    BROWSER.open(server.page(), "");

    BROWSER.setColorScheme("dark");
    assertThat(BROWSER.style("body", "backgroundColor")).isEqualTo("rgb(14, 18, 24)");
    BROWSER.setColorScheme("light");
    assertThat(BROWSER.style("body", "backgroundColor")).isEqualTo("rgb(245, 246, 248)");
  }
}
