package io.coxswain.http;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.testing.MostlyWaits;
import io.coxswain.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Takes a picture of each view, in light and dark colours and at two sizes. With {@code
 * -Dregenerate} it replaces those in the docs.
 */
@MostlyWaits
class PageScreenshotsIT {
  @RegisterExtension static final Browser BROWSER = Browser.shared();

  private static TestHttpServer server;

  @BeforeAll
  static void start(@TempDir Path directory) {
    server = PageSamples.serve(directory);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @ParameterizedTest
  @CsvSource({
    "page-jobs, #/, .progress, 700, dark",
    "page, " + PageSamples.PRETRAINING + ", #plot-loss .marks span, 1460, light",
    "page-logs, " + PageSamples.PRETRAINING + "/logs?attempt=0, .log pre, 800, dark",
    "page-history, #/history?sort=accuracy&order=desc, .result, 620, light",
    "page-usage, #/usage, .usage-table, 540, light"
  })
  void eachViewFitsALaptopAndAPhone(
      String name, String address, String last, int height, String schemeInDocs)
      throws IOException {
    BROWSER.resize(1280, height);
    BROWSER.open(server.page(), "?token=" + TestCluster.shared().token() + address);
    // The other tests keep the default, DejaVu Sans, which is wider than most desktops' fonts.
    BROWSER.evaluate("document.body.style.fontFamily = 'Ubuntu, sans-serif'");
    eventually(() -> assertThat(BROWSER.texts(last)).isNotEmpty());
    BROWSER.await("#user", "Signed in as");

    takeBoth(name);
    if (System.getProperty("regenerate") != null) {
      Files.copy(
          Path.of("target", "screenshots", name + "-" + schemeInDocs + ".png"),
          Path.of("docs", name + ".png"),
          StandardCopyOption.REPLACE_EXISTING);
    }
    BROWSER.resize(320, 568);
    takeBoth(name + "-phone");
  }

  private static void takeBoth(String name) {
    eventually(() -> assertThat(BROWSER.scrollsSideways()).as(name).isFalse());
    for (String scheme : List.of("light", "dark")) {
      BROWSER.setColorScheme(scheme);
      BROWSER.screenshot(name + "-" + scheme);
    }
  }
}
