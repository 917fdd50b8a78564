package io.coxswain.http;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.testing.MostlyWaits;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.firefox.FirefoxCommandContext;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.interactions.Actions;

/**
 * Drives the web page in Firefox, and reads what it shows. As an extension, it gives each test one
 * tab of 1280 x 800 in light colours, and fails a test during which the page had an error.
 */
final class Browser implements BeforeEachCallback, AfterEachCallback {
  private static final String RESIZE =
      """
      const style = gBrowser.selectedBrowser.style;
      style.minWidth = style.maxWidth = `${arguments[0]}px`;
      style.minHeight = style.maxHeight = `${arguments[1]}px`;
      """;

  /** Looks at each edge, so that a part which is clipped or covered is noticed. */
  private static final String IS_IN_VIEW =
      """
      const element = document.querySelector(arguments[0]);
      const { left, right, top, bottom } = element.getBoundingClientRect();
      const points = [
        [left + 1, (top + bottom) / 2], [right - 1, (top + bottom) / 2],
        [(left + right) / 2, top + 1], [(left + right) / 2, bottom - 1]];
      return points.every(([x, y]) => element.contains(document.elementFromPoint(x, y)))
        && element.scrollWidth <= element.clientWidth + 1;
      """;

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

  private static Browser shared;

  private final FirefoxDriver driver = Firefox.start();
  private final String firstTab = driver.getWindowHandle();

  private Browser() {}

  /**
   * Returns the browser that all test classes share, because Firefox is slow to start. Each must be
   * marked {@link MostlyWaits}, whose lock lets only one of them run at a time.
   */
  static synchronized Browser shared() {
    if (shared == null) {
      shared = new Browser();
      Runtime.getRuntime().addShutdownHook(new Thread(shared.driver::quit));
    }
    return shared;
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    resize(1280, 800);
    setColorScheme("light");
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (context.getExecutionException().isPresent()) {
      screenshot("failed-" + context.getRequiredTestMethod().getName());
    }
    List<String> errors = errors();
    for (String tab : driver.getWindowHandles()) {
      if (!tab.equals(firstTab)) {
        driver.switchTo().window(tab).close();
      }
    }
    switchToFirstTab();
    driver.executeScript("if (location.protocol === 'http:') sessionStorage.clear()");
    driver.get("about:blank");
    assertThat(errors).isEmpty();
  }

  void open(URI server, String fragment) {
    driver.get("about:blank");
    driver.get(server + fragment);
  }

  /** Opens a tab as a user who types the address does, so it inherits nothing from another. */
  void openInNewTab(URI server, String fragment) {
    driver.switchTo().newWindow(WindowType.TAB).get(server + fragment);
  }

  void switchToFirstTab() {
    driver.switchTo().window(firstTab);
  }

  void back() {
    driver.navigate().back();
  }

  /** Sets the size of the page. A window cannot be as small as a phone. */
  void resize(int width, int height) {
    privileged(RESIZE, width, height);
    awaitValue("innerWidth + 'x' + innerHeight", width + "x" + height);
  }

  void setColorScheme(String scheme) {
    privileged(
        "gBrowser.selectedBrowser.browsingContext.prefersColorSchemeOverride = arguments[0]",
        scheme);
    String query = "matchMedia('(prefers-color-scheme: %s)').matches".formatted(scheme);
    awaitValue(query, "true");
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  void paste(String text) {
    driver.executeScript("document.execCommand('insertText', false, arguments[0])", text);
  }

  void click(String selector) {
    eventually(() -> assertThat(texts(selector)).as(selector).isNotEmpty());
    driver.findElement(By.cssSelector(selector)).click();
  }

  /** Replaces the text of a field. */
  void type(String selector, String text) {
    click(selector);
    driver.executeScript("document.activeElement.select()");
    press(text.isEmpty() ? Keys.BACK_SPACE : text);
  }

  void choose(String menu, String value) {
    click("%s option[value='%s']".formatted(menu, value));
  }

  /** Drags the pointer across the middle of an element, by this many pixels. */
  void drag(String selector, int pixels) {
    new Actions(driver)
        .dragAndDropBy(driver.findElement(By.cssSelector(selector)), pixels, 0)
        .perform();
  }

  void doubleClick(String selector) {
    new Actions(driver).doubleClick(driver.findElement(By.cssSelector(selector))).perform();
  }

  /** Selects the first characters of an element's first text. */
  void select(String selector, int length) {
    driver.executeScript(
        "const text = document.querySelector(arguments[0]).firstChild;"
            + " getSelection().setBaseAndExtent(text, 0, text, arguments[1])",
        selector,
        length);
  }

  /** Clicks an element that downloads a file, and returns the file. */
  Path download(String selector) throws IOException {
    Path folder = Files.createTempDirectory(Firefox.home(), "downloads");
    privileged(
        "Services.prefs.setStringPref('browser.download.dir', arguments[0])", folder.toString());
    click(selector);
    File[] files = new File[1];
    eventually(
        () -> {
          // Firefox writes to a second file, and then moves it over the empty first one.
          File[] found = folder.toFile().listFiles();
          assertThat(found)
              .singleElement()
              .matches(file -> file.length() > 0 && !file.getName().endsWith(".part"));
          files[0] = found[0];
        });
    return files[0].toPath();
  }

  /** Whether the whole of an element is in the window, and neither cut off nor covered. */
  boolean isInView(String selector) {
    return (Boolean) driver.executeScript(IS_IN_VIEW, selector);
  }

  boolean scrollsSideways() {
    return Boolean.parseBoolean(
        evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth"));
  }

  /** Reads all matching elements in one script, because the page may redraw between two calls. */
  List<String> texts(String selector) {
    String script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)";
    return strings(driver.executeScript(script, selector));
  }

  void await(String selector, String... words) {
    eventually(() -> assertThat(String.join("\n", texts(selector))).as(selector).contains(words));
  }

  void awaitTexts(String selector, String... texts) {
    eventually(() -> assertThat(texts(selector)).as(selector).containsExactly(texts));
  }

  void awaitValue(String expression, String value) {
    eventually(() -> assertThat(evaluate(expression)).as(expression).isEqualTo(value));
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
  Path screenshot(String name) {
    try {
      Path folder = Files.createDirectories(Path.of("target", "screenshots"));
      return Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
