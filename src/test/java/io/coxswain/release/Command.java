package io.coxswain.release;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Runs a program to its end. */
final class Command {
  /** This is long because Maven may first have to fetch its plugins. */
  private static final long TIMEOUT_MINUTES = 15;

  private Command() {}

  /** Returns the standard output. If the program fails, the exception has both of its outputs. */
  static String run(ProcessBuilder command) {
    try {
      Path output = Files.createTempFile("coxswain-release-", ".out");
      Path errors = Files.createTempFile("coxswain-release-", ".err");
      Process process =
          command.redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
      try {
        process.getOutputStream().close();
        if (!process.waitFor(TIMEOUT_MINUTES, TimeUnit.MINUTES) || process.exitValue() != 0) {
          throw new IllegalStateException(
              "%s failed:%n%s%s"
                  .formatted(
                      command.command().get(0),
                      Files.readString(output),
                      Files.readString(errors)));
        }
        return Files.readString(output);
      } finally {
        process.destroy();
        Files.delete(output);
        Files.delete(errors);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
