package io.coxswain.local.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs a process so that it and all its descendants end together, as they would in a container. Any
 * thread may use it.
 *
 * <p>The root process leads a process group. A watchdog process kills that group when its pipe from
 * this JVM closes, which also happens if the JVM is killed. Processes that leave the group, as
 * torchrun's workers do, are found by a random marker in the environment that they inherit.
 */
public final class ProcessTree implements AutoCloseable {
  // The underscore keeps a Coxswain inside the tree from reading this as a configuration key.
  private static final String MARKER_VARIABLE = "_COXSWAIN_PROCESS_TREE";
  private static final String WATCHDOG = "read -r line; kill -s KILL -- \"-$1\"";
  private static final Optional<Path> SETSID = SearchPath.system().find("setsid");
  private static final int MAX_SWEEPS = 200;

  private final Process root;
  private final CompletableFuture<Instant> endedAt;
  private final CompletableFuture<Integer> exitCode;

  private ProcessTree(Process root, Process watchdog, String marker) {
    this.root = root;
    this.endedAt = root.onExit().thenApply(ended -> Instant.now());
    this.exitCode =
        endedAt.thenApplyAsync(
            time -> {
              killGroup(watchdog);
              killMarked(marker);
              return root.exitValue();
            },
            task -> new Thread(task, "reaper-" + root.pid()).start());
  }

  /** Starts the builder's command with stdin closed and stderr merged into stdout. */
  public static ProcessTree start(ProcessBuilder builder) throws IOException {
    String marker = UUID.randomUUID().toString();
    builder.environment().put(MARKER_VARIABLE, marker);
    Process root = builder.command(detached(builder.command())).redirectErrorStream(true).start();
    try {
      root.getOutputStream().close();
      List<String> watch = List.of("/bin/sh", "-c", WATCHDOG, "watchdog", "" + root.pid());
      Process watchdog =
          new ProcessBuilder(detached(watch))
              .redirectErrorStream(true)
              .redirectOutput(Redirect.DISCARD)
              .start();
      return new ProcessTree(root, watchdog, marker);
    } catch (IOException e) {
      root.destroyForcibly();
      throw e;
    }
  }

  public InputStream output() {
    return root.getInputStream();
  }

  /** The root's exit code, or 128 plus its signal. Completes once the whole tree is gone. */
  public CompletableFuture<Integer> exitCode() {
    return exitCode;
  }

  /**
   * Waits for the root to end, and returns when it did. That time shows which member of a gang
   * failed first.
   */
  public Instant endedAt() {
    return endedAt.join();
  }

  /** Sends SIGTERM to the root alone. */
  public void terminate() {
    // Process.destroy would also close the output stream, and the last lines would be lost.
    root.toHandle().destroy();
  }

  /** Sends SIGKILL. */
  public void kill() {
    List<ProcessHandle> descendants = root.isAlive() ? root.descendants().toList() : List.of();
    root.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  /** Kills the tree and waits until it is gone, even on an interrupted thread. */
  @Override
  public void close() {
    kill();
    exitCode.join();
  }

  /**
   * Runs the command in a session of its own. Ctrl-C then reaches only this JVM, which stops its
   * processes in order.
   */
  private static List<String> detached(List<String> command) {
    List<String> words = new ArrayList<>(command);
    SETSID.ifPresent(setsid -> words.add(0, setsid.toString()));
    return words;
  }

  private static void killGroup(Process watchdog) {
    try {
      watchdog.getOutputStream().close();
    } catch (IOException e) {
      watchdog.destroyForcibly();
    }
    watchdog.onExit().join();
  }

  /**
   * Repeats until no process is found, because one can fork between being listed and being killed.
   */
  private static void killMarked(String marker) {
    for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
      List<ProcessHandle> marked =
          ProcessHandle.allProcesses().filter(process -> hasMarker(process, marker)).toList();
      if (marked.isEmpty()) {
        return;
      }
      marked.forEach(ProcessHandle::destroyForcibly);
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }

  private static boolean hasMarker(ProcessHandle process, String marker) {
    try {
      Path environment = Path.of("/proc", Long.toString(process.pid()), "environ");
      return Files.readString(environment, ISO_8859_1).contains(MARKER_VARIABLE + "=" + marker);
    } catch (IOException e) {
      return false; // It has ended, it is another user's, or this system has no /proc.
    }
  }
}
