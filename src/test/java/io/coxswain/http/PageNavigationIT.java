package io.coxswain.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.MostlyWaits;
import io.coxswain.view.SampleJobs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

/** Tests addresses, the browser's history and the keyboard. */
@MostlyWaits
class PageNavigationIT {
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
  void theKeyboardOpensAJobsDetailsAndGoesBack() {
    JobScenario scenario =
        SampleJob.workers(3, "ExitCode").alone().start().exit("worker-0", 137).after("1m");
    server.show(scenario.runAll().exit("worker-1", 3));
    BROWSER.open(server.page(), "#/?state=Failed");
    BROWSER.await(NAMES, "j");

    BROWSER.press("/", Keys.TAB, Keys.TAB, Keys.TAB, Keys.TAB);
    assertThat(BROWSER.texts(FOCUS)).containsExactly("j");
    server.put(SampleJobs.of("a-newcomer", JobState.FAILED, ""));
    BROWSER.await(NAMES, "a-newcomer");
    BROWSER.press(Keys.ENTER);

    BROWSER.await(".cause", scenario.cause());
    BROWSER.awaitTexts("h1:focus", "j");
    assertThat(BROWSER.evaluate("document.title")).isEqualTo("j · Coxswain");
    assertThat(BROWSER.texts(".facts dt")).noneMatch("Active"::equalsIgnoreCase);
    BROWSER.await(".timeline", "Created", "j-worker-0 replaced", "exit code 137", "Failed");
    BROWSER.await(".replica", "j-worker-1", "on node-worker-1", "exit code 3");
    assertThat(BROWSER.style("#replica-Worker-1", "backgroundColor"))
        .isNotEqualTo(BROWSER.style("#replica-Worker-2", "backgroundColor"));
    BROWSER.press(Keys.TAB, Keys.TAB);
    assertThat(BROWSER.texts(FOCUS)).containsExactly("Logs");
    BROWSER.press(Keys.TAB, Keys.ARROW_RIGHT);
    BROWSER.await(".replica", "j-worker-2", "Running");

    BROWSER.press(Keys.ESCAPE);
    BROWSER.await("[aria-pressed=true]", "Failed");
    BROWSER.awaitTexts(FOCUS, "j");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void goingBackToTheTableRestoresItsScrollPositionAndFocus(boolean byTheBrowsersButton) {
    server.put(SampleJobs.many(500, ""));
    BROWSER.open(server.page(), "");
    BROWSER.await(".total", "500 jobs");
    BROWSER.press("/", Keys.ARROW_DOWN, Keys.END, Keys.PAGE_UP, Keys.PAGE_UP, Keys.ARROW_DOWN);
    String name = BROWSER.texts(FOCUS).get(0);
    String top = BROWSER.evaluate(TOP_OF_FOCUS);
    BROWSER.press(Keys.ENTER);
    BROWSER.await("article", "Timeline");
    server.put(SampleJobs.of("a-newcomer", JobState.PENDING, ""));

    if (byTheBrowsersButton) {
      BROWSER.back();
    } else {
      BROWSER.click(".back");
    }

    BROWSER.awaitTexts(".row :focus", name);
    assertThat(BROWSER.evaluate(TOP_OF_FOCUS)).isEqualTo(top);
  }

  @Test
  void goingBackToAJobRestoresItsScrollPositionAndFocus() {
    server.show(SampleJob.workers(2, "Never").start());
    BROWSER.resize(320, 568);
    BROWSER.open(server.page(), "#/jobs/ml/TFJob/j");
    BROWSER.await(".timeline", "Attempt 0 began");
    BROWSER.evaluate("document.getElementById('logs-0').focus()");
    String scroll = BROWSER.evaluate("scrollY");
    assertThat(scroll).isNotEqualTo("0");
    BROWSER.press(Keys.ENTER);
    BROWSER.awaitTexts(".tabs [aria-current]", "Logs");

    BROWSER.back();

    BROWSER.awaitValue("document.activeElement.id", "logs-0");
    assertThat(BROWSER.evaluate("scrollY")).isEqualTo(scroll);
  }

  @Test
  void eachFilterAddsOneEntryToTheBrowsersHistory() {
    server.put(SampleJobs.many(120, ""));
    BROWSER.open(server.page(), "");
    BROWSER.await(".total", "120 jobs");
    BROWSER.click("#state-Failed");
    BROWSER.choose("#namespace", "team-1");
    BROWSER.type("#search", "job-001");
    BROWSER.awaitTexts(NAMES, "job-00101");

    BROWSER.back();
    BROWSER.awaitTexts(NAMES, "job-00041", "job-00101");
    assertThat(BROWSER.evaluate("document.getElementById('search').value")).isEmpty();
    BROWSER.back();
    BROWSER.awaitTexts(".total", "20 of 120 jobs");
    BROWSER.await("option:checked", "All namespaces");
    BROWSER.back();
    BROWSER.awaitTexts(".total", "120 jobs");
  }

  @ParameterizedTest
  @CsvSource({
    "#/jobs/ml/TFJob/mnist/, .cause, All is well",
    "#jobs/ml/tfjob/mnist//?, .cause, All is well",
    "#/jobs/ml/TFJob/mnist/logs/, .tabs [aria-current], Logs",
    "#/history/, header [aria-current], History",
    "#/jobs/, .row, mnist",
    "#/jobs/ml/TFJob, .notice, No such page",
    "#/jobs/ml/TFJob/mnsit, .notice, No such job"
  })
  void extraSlashesAreIgnoredAndAWrongAddressIsNamed(String address, String selector, String text) {
    server.put(SampleJobs.of("mnist", JobState.RUNNING, "All is well"));

    BROWSER.open(server.page(), address);

    BROWSER.await(selector, text);
  }
}
