package io.coxswain.release;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Runs an image registry on loopback, which keeps its images in memory until the JVM exits. */
final class LocalRegistry {
  private static final Pattern PORT = Pattern.compile("serving on port (\\d+)\n");

  private LocalRegistry() {}

  /** Returns the registry's host and port. */
  static String start(Path log) throws IOException {
    Process process =
        Tool.CRANE
            .command("registry", "serve", "--address=127.0.0.1:0")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    eventually(() -> assertThat(Files.readString(log)).containsPattern(PORT));
    return "127.0.0.1:"
        + PORT.matcher(Files.readString(log)).results().findFirst().orElseThrow().group(1);
  }
}
