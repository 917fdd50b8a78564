package io.coxswain.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.testing.MostlyWaits;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

/** Tests that what matters can be seen, in windows of several sizes. */
@MostlyWaits
class PageLayoutIT {
  @RegisterExtension static final Browser BROWSER = Browser.shared();

  /** With one more character, this is as long as a Kubernetes label may be. */
  private static final String LONG_NAME =
      "whisper-large-multilingual-finetune-warmup-2000-momentum-seed-";

  private final TestHttpServer server = new TestHttpServer();

  @AfterEach
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @CsvSource({"1280, 800", "1024, 768", "768, 1024", "320, 568"})
  void theFirstRowsNameStateAndCauseAreWhollyInView(int width, int height) {
    server.put(
        PageJobs.succeeded(LONG_NAME + "1", "{'team': 'speech'}", "{\"accuracy\": 0.91}"),
        PageJobs.succeeded(LONG_NAME + "2", "{'team': 'speech'}", "{\"accuracy\": 0.93}"));
    BROWSER.resize(width, height);

    BROWSER.open(server.page(), "");

    BROWSER.awaitTexts(".row a", LONG_NAME + "1", LONG_NAME + "2");
    assertThat(
            List.of(
                ".row a",
                ".row .badge",
                ".row .outcome p",
                ".row .result",
                "#state-Succeeded",
                "#state-Restarting",
                "#connection"))
        .allMatch(BROWSER::isInView);
    assertThat(BROWSER.scrollsSideways()).isFalse();
  }

  @Test
  void aJobsPageNeedsNoSidewaysScrollOnAPhone() {
    JobScenario failed =
        SampleJob.workers(3, "Never")
            .alone()
            .set("/metadata/labels", "{'sweep': '" + LONG_NAME + "'}")
            .start()
            .kubelet("worker-1", pod -> pod.exit(1, "Error", "x".repeat(200)));
    server.put(PageJobs.named(failed.job(), LONG_NAME + "1", "uid"));
    BROWSER.resize(320, 568);

    BROWSER.open(server.page(), "#/jobs/ml/TFJob/" + LONG_NAME + "1");

    BROWSER.await(".cause", failed.cause());
    assertThat(BROWSER.isInView(".cause")).isTrue();
    assertThat(BROWSER.scrollsSideways()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"1280, 600", "320, 568"})
  void theFocusedReplicaAndItsPanelAreBothInViewInAGridOf200(int width, int height) {
    server.show(SampleJob.workers(200, "Never").start());
    BROWSER.resize(width, height);
    BROWSER.open(server.page(), "#/jobs/ml/TFJob/j");
    BROWSER.click("#replica-Worker-0");

    for (int row = 0; row < 10; row++) {
      BROWSER.press(Keys.ARROW_DOWN);
      assertThat(List.of(":focus", ".replica")).allMatch(BROWSER::isInView);
    }
    BROWSER.press(Keys.END);

    BROWSER.await(".replica", "j-worker-199");
    assertThat(List.of(":focus", ".replica")).allMatch(BROWSER::isInView);
  }
}
