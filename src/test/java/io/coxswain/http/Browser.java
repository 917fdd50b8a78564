package io.coxswain.http;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.firefox.FirefoxCommandContext;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.interactions.Actions;

/** Drives the web page in Firefox, and reads what it shows. */
final class Browser implements AutoCloseable {
  private static final String TAKE_CONSOLE_ERRORS =
      """
      const errors = Services.console.getMessageArray()
        .filter(m => m instanceof Ci.nsIScriptError && m.flags === Ci.nsIScriptError.errorFlag)
        .filter(m => m.sourceName.startsWith("http"))
        .map(m => `${m.sourceName}:${m.lineNumber}: ${m.errorMessage}`);
      Services.console.reset();
      return errors;
      """;

  private static final String MISSING_FILES =
      """
      return performance.getEntriesByType("resource")
        .filter(file => file.responseStatus >= 400 && !file.name.includes("/api/v1/"))
        .map(file => `${file.name}: ${file.responseStatus}`);
      """;

  private final FirefoxDriver driver = Firefox.start();

  void open(URI server, String fragment) {
    driver.get("about:blank");
    driver.get(server + fragment);
  }

  void setColorScheme(String scheme) {
    privileged(
        "gBrowser.selectedBrowser.browsingContext.prefersColorSchemeOverride = arguments[0]",
        scheme);
    String query = "matchMedia('(prefers-color-scheme: %s)').matches".formatted(scheme);
    eventually(() -> assertThat(evaluate(query)).isEqualTo("true"));
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  void paste(String text) {
    driver.executeScript("document.execCommand('insertText', false, arguments[0])", text);
  }

  void click(String selector) {
    driver.findElement(By.cssSelector(selector)).click();
  }

  /** Reads all matching elements in one script, because the page may redraw between two calls. */
  List<String> texts(String selector) {
    String script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)";
    return strings(driver.executeScript(script, selector));
  }

  void await(String selector, String... words) {
    eventually(() -> assertThat(String.join("\n", texts(selector))).as(selector).contains(words));
  }

  String evaluate(String expression) {
    return String.valueOf(driver.executeScript("return " + expression));
  }

  String style(String selector, String property) {
    return evaluate(
        "getComputedStyle(document.querySelector(`%s`)).%s".formatted(selector, property));
  }

  /**
   * Returns the errors since the last call, such as a failed script or a violation of the content
   * security policy. Failed API requests are left out, because tests cause them on purpose.
   */
  List<String> errors() {
    return Stream.of(privileged(TAKE_CONSOLE_ERRORS), driver.executeScript(MISSING_FILES))
        .flatMap(errors -> strings(errors).stream())
        .toList();
  }

  /** Saves a screenshot in target/screenshots, for a person to review. */
  void screenshot(String name) {
    try {
      Path folder = Files.createDirectories(Path.of("target", "screenshots"));
      Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    driver.quit();
  }

  /** Runs a script in the browser's own window, outside the page. */
  private Object privileged(String script, Object... arguments) {
    driver.setContext(FirefoxCommandContext.CHROME);
    try {
      return driver.executeScript(script, arguments);
    } finally {
      driver.setContext(FirefoxCommandContext.CONTENT);
    }
  }

  private static List<String> strings(Object list) {
    return ((List<?>) list).stream().map(String::valueOf).toList();
  }
}
