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
 * A process and all that it starts, which end together as they would in a container.
 *
 * <p>The root leads a process group, which a watchdog kills when its pipe from this JVM closes,
 * even if the JVM was killed. Processes that left the group, as torchrun's workers do, are known by
 * a random mark in the environment they inherited.
 */
public final class ProcessTree implements AutoCloseable {
  // With the underscore, a Coxswain inside the tree does not take it for a configuration key.
  private static final String MARK = "_COXSWAIN_PROCESS_TREE";
  private static final String WATCHDOG = "read -r line; kill -s KILL -- \"-$1\"";
  private static final Optional<Path> SETSID = SearchPath.system().find("setsid");
  private static final int MAX_SWEEPS = 200;

  private final Process root;
  private final CompletableFuture<Instant> endedAt;
  private final CompletableFuture<Integer> exitCode;

  private ProcessTree(Process root, Process watchdog, String mark) {
    this.root = root;
    this.endedAt = root.onExit().thenApply(ended -> Instant.now());
    this.exitCode =
        endedAt.thenApplyAsync(
            time -> {
              killGroup(watchdog);
              killMarked(mark);
              return root.exitValue();
            },
            task -> new Thread(task, "reaper-" + root.pid()).start());
  }

  /** Starts the builder's command with no input, and with its errors merged into its output. */
  public static ProcessTree start(ProcessBuilder builder) throws IOException {
    String mark = UUID.randomUUID().toString();
    builder.environment().put(MARK, mark);
    Process root = builder.command(detached(builder.command())).redirectErrorStream(true).start();
    try {
      root.getOutputStream().close();
      List<String> watch = List.of("/bin/sh", "-c", WATCHDOG, "watchdog", "" + root.pid());
      Process watchdog =
          new ProcessBuilder(detached(watch))
              .redirectErrorStream(true)
              .redirectOutput(Redirect.DISCARD)
              .start();
      return new ProcessTree(root, watchdog, mark);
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

  /** When the root ended, which decides who in a gang failed first. Waits for it. */
  public Instant endedAt() {
    return endedAt.join();
  }

  /** Sends SIGTERM to the root alone. */
  public void terminate() {
    // Through the handle, since Process.destroy also closes the output and loses the last words.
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

  /** In a session of its own, Ctrl-C reaches only this JVM, which then stops things in order. */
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
   * Sweeps until nothing is found, since a process can fork between being seen and being killed.
   */
  private static void killMarked(String mark) {
    for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
      List<ProcessHandle> marked =
          ProcessHandle.allProcesses().filter(process -> carries(process, mark)).toList();
      if (marked.isEmpty()) {
        return;
      }
      marked.forEach(ProcessHandle::destroyForcibly);
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }

  private static boolean carries(ProcessHandle process, String mark) {
    try {
      Path environment = Path.of("/proc", Long.toString(process.pid()), "environ");
      return Files.readString(environment, ISO_8859_1).contains(MARK + "=" + mark);
    } catch (IOException e) {
      return false; // It has ended, it is another user's, or this system has no /proc.
    }
  }
}
