package io.coxswain.local.node;

import io.coxswain.local.host.ProcessTree;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateTerminatedBuilder;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One run of a container: its processes, its log and how it ended. Any thread may use it. */
final class ContainerRun implements AutoCloseable {
  private static final int START_ERROR_CODE = 128;
  private static final long DRAIN_SECONDS = 2;

  private final Instant startedAt;
  private final ContainerLog log;
  private final @Nullable ProcessTree tree;
  private final CompletableFuture<ContainerStateTerminated> termination = new CompletableFuture<>();

  private ContainerRun(Instant startedAt, ContainerLog log, @Nullable ProcessTree tree) {
    this.startedAt = startedAt;
    this.log = log;
    this.tree = tree;
  }

  /**
   * Tracks a process that has just started.
   *
   * @param terminationMessage gives the message for an exit code; it is called once the log is
   *     complete
   */
  static ContainerRun of(
      ProcessTree tree,
      Instant now,
      ContainerLog log,
      Consumer<String> echo,
      IntFunction<String> terminationMessage,
      Runnable onEnd) {
    ContainerRun run = new ContainerRun(now, log, tree);
    CompletableFuture<Void> drained =
        CompletableFuture.runAsync(
            () -> log.readFrom(tree.output(), echo),
            task -> {
              Thread reader = new Thread(task, "container-output");
              reader.setDaemon(true);
              reader.start();
            });
    var unused =
        tree.exitCode()
            .thenAccept(
                code -> {
                  // A process that escaped the tree could hold the pipe open for ever.
                  drained
                      .exceptionally(error -> null)
                      .completeOnTimeout(null, DRAIN_SECONDS, TimeUnit.SECONDS)
                      .join();
                  run.end(
                      code,
                      code == 0 ? "Completed" : "Error",
                      terminationMessage.apply(code),
                      tree.endedAt());
                  onEnd.run();
                });
    return run;
  }

  static ContainerRun failedToStart(String message, Instant now) {
    ContainerRun run = new ContainerRun(now, new ContainerLog(), null);
    run.end(START_ERROR_CODE, "StartError", message, now);
    return run;
  }

  static ContainerRun skipped(Instant now) {
    ContainerRun run = new ContainerRun(now, new ContainerLog(), null);
    run.end(0, "Completed", "", now);
    return run;
  }

  Instant startedAt() {
    return startedAt;
  }

  ContainerLog log() {
    return log;
  }

  Optional<ContainerStateTerminated> termination() {
    return termination.isDone() ? Optional.of(termination.join()) : Optional.empty();
  }

  void terminate() {
    if (tree != null) {
      tree.terminate();
    }
  }

  /** Sends SIGKILL. Returns false if there was no process to receive it. */
  boolean kill() {
    if (tree == null || tree.exitCode().isDone()) {
      return false;
    }
    tree.kill();
    return true;
  }

  @Override
  public void close() {
    if (tree != null) {
      tree.close();
    }
  }

  private void end(int code, String reason, String message, Instant finishedAt) {
    log.end();
    termination.complete(
        new ContainerStateTerminatedBuilder()
            .withExitCode(code)
            .withReason(reason)
            .withMessage(message.isEmpty() ? null : message)
            .withStartedAt(LocalPodStatus.timestamp(startedAt))
            .withFinishedAt(LocalPodStatus.timestamp(finishedAt))
            .build());
  }
}
