package io.coxswain.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.local.host.FileTrees;
import io.coxswain.local.host.SearchPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Finds promtool on PATH, or else unpacks it from Debian's package into the user's cache, which
 * needs no root. The prometheus package of conda-forge holds only the server.
 */
final class Promtool {
  /**
   * It keeps package lists of its own. Newer releases of Debian have promtool in a package by
   * itself.
   */
  private static final String UNPACK =
      """
      set -e
      mkdir -p lists/partial
      apt() { apt-get -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" "$@"; }
      apt update
      apt download promtool || apt download prometheus
      dpkg-deb -x ./*.deb package
      mv package/usr/bin/promtool ../promtool
      """;

  private Promtool() {}

  /** Returns empty on a host that has neither promtool nor apt. */
  static Optional<Path> locate() throws IOException, InterruptedException {
    String home =
        System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
    Path cache = Path.of(home, "coxswain", "promtool");
    SearchPath path = SearchPath.system().withFirst(cache);
    if (path.find("promtool").isEmpty() && path.find("apt-get").isPresent()) {
      Path scratch = Files.createTempDirectory(Files.createDirectories(cache), "download");
      try {
        run(scratch, "sh", "-c", UNPACK);
      } finally {
        FileTrees.delete(scratch);
      }
    }
    return path.find("promtool");
  }

  /** Runs a command, asserts that it succeeds, and returns its output. */
  static String run(Path directory, String... command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
