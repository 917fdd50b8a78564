package io.coxswain.local.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.local.LocalModeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs a supporting program with its output in a file, which is shown only if the program fails.
 */
public final class LoggedProcess implements AutoCloseable {
  private static final int LINES_SHOWN = 12;

  private final ProcessTree tree;
  private final Path log;

  private LoggedProcess(ProcessTree tree, Path log) {
    this.tree = tree;
    this.log = log;
  }

  public static LoggedProcess start(ProcessBuilder builder, Path log) throws IOException {
    return new LoggedProcess(ProcessTree.start(builder.redirectOutput(log.toFile())), log);
  }

  public boolean hasEnded() {
    return tree.exitCode().isDone();
  }

  public boolean endsWithin(Duration time) throws InterruptedException {
    try {
      tree.exitCode().get(time.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Waits for the program to end. */
  public int exitCode() {
    return tree.exitCode().join();
  }

  /** Builds an exception from a description and the last lines of the program's output. */
  public LocalModeException failure(String what) throws IOException {
    List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
    List<String> last = lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size());
    return new LocalModeException(
        last.isEmpty() ? what : what + ". Its last lines:\n  " + String.join("\n  ", last));
  }

  @Override
  public void close() {
    tree.close();
  }
}
