package io.coxswain.http;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Map.entry;

import io.coxswain.local.host.CondaInstaller;
import io.coxswain.testing.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;

/** Starts a headless Firefox from conda-forge that talks only to the pages that a test opens. */
final class Firefox {
  /** The firefox package does not depend on the libraries and fonts that it loads. */
  private static final CondaInstaller.Environment PACKAGES =
      new CondaInstaller.Environment(
          "firefox-157.0",
          List.of(
              "firefox=157.0",
              "geckodriver=0.37.1",
              "gtk3",
              "alsa-lib",
              "dbus",
              "xorg-libxtst",
              "fonts-conda-forge"),
          "leave out the tests named Page*IT");

  private static final Map<String, Object> NO_BACKGROUND_TRAFFIC =
      Map.ofEntries(
          entry("app.normandy.enabled", false),
          entry("app.update.disabledForTesting", true),
          entry("browser.newtabpage.enabled", false),
          entry("browser.region.network.url", ""),
          entry("browser.safebrowsing.downloads.enabled", false),
          entry("browser.safebrowsing.malware.enabled", false),
          entry("browser.safebrowsing.phishing.enabled", false),
          entry("browser.search.update", false),
          entry("datareporting.healthreport.uploadEnabled", false),
          entry("datareporting.policy.dataSubmissionEnabled", false),
          entry("datareporting.usage.uploadEnabled", false),
          entry("dom.push.connection.enabled", false),
          entry("extensions.getAddons.cache.enabled", false),
          entry("extensions.systemAddon.update.enabled", false),
          entry("extensions.update.enabled", false),
          entry("media.gmp-manager.updateEnabled", false),
          entry("network.captive-portal-service.enabled", false),
          entry("network.connectivity-service.enabled", false),
          entry("services.settings.server", "data:,#remote-settings-dummy/v1"),
          entry("toolkit.telemetry.enabled", false),
          entry("toolkit.telemetry.unified", false),
          // With DNS and proxies off, background services that are not listed above cannot connect
          // either.
          entry("network.dns.disabled", true),
          entry("network.proxy.type", 0),
          entry("network.trr.mode", 5));

  private Firefox() {}

  static FirefoxDriver start() {
    Path prefix = new CondaInstaller(System.err::println).install(PACKAGES).getParent();
    FirefoxOptions options =
        new FirefoxOptions()
            .setBinary(prefix.resolve("bin/FirefoxApp/firefox"))
            .addArguments("--headless", "--width=1400", "--height=1600");
    NO_BACKGROUND_TRAFFIC.forEach(options::addPreference);
    // Downloads go to the folder that browser.download.dir names, and open no panel.
    options.addPreference("browser.download.folderList", 2);
    options.addPreference("browser.download.alwaysOpenPanel", false);
    Path home = home();
    copyFonts(prefix, home);
    return new FirefoxDriver(
        new GeckoDriverService.Builder()
            .usingDriverExecutable(prefix.resolve("bin/geckodriver").toFile())
            .withEnvironment(
                Map.of(
                    "HOME", home.toString(),
                    "LD_LIBRARY_PATH", prefix.resolve("lib").toString(),
                    "FONTCONFIG_FILE", prefix.resolve("etc/fonts/fonts.conf").toString(),
                    "MOZ_CRASHREPORTER_DISABLE", "1",
                    // Without this, a release build ignores services.settings.server.
                    "MOZ_REMOTE_SETTINGS_DEVTOOLS", "1"))
            // The error console and the colour scheme are open only to privileged scripts.
            .withAllowSystemAccess(true)
            .withLogFile(home.resolve("geckodriver.log").toFile())
            .withTimeout(Await.LIMIT)
            .build(),
        options);
  }

  /** A page cannot use the fonts where conda puts them. The pictures for the docs need these. */
  private static void copyFonts(Path prefix, Path home) {
    try {
      Path fonts = Files.createDirectories(home.resolve(".fonts"));
      for (String name : List.of("Ubuntu-R.ttf", "Ubuntu-M.ttf", "Ubuntu-B.ttf")) {
        Files.copy(prefix.resolve("fonts").resolve(name), fonts.resolve(name), REPLACE_EXISTING);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Firefox writes to its home directory even when it is given a profile. */
  static Path home() {
    try {
      return Files.createDirectories(Path.of("target", "firefox").toAbsolutePath());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
