package io.coxswain.cli.local;

import io.coxswain.cli.manifest.BadFileException;
import io.coxswain.local.LocalModeException;
import java.io.PrintWriter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.ExitCode;

/**
 * Runs a task that must clean up when the process is stopped. Ctrl-C or SIGTERM interrupts the
 * task's thread, and a shutdown hook keeps the JVM alive until the task returns. The task's own
 * {@code try} blocks are therefore all the clean-up it needs, at any stage.
 */
final class InterruptibleTask {
  private static final long CLEAN_UP_TIMEOUT_SECONDS = 60;

  interface Work {
    /** Returns whether it succeeded. */
    boolean run() throws InterruptedException;
  }

  private InterruptibleTask() {}

  /** Returns the exit code. After a signal, the JVM ignores it and exits with the signal's code. */
  static int run(PrintWriter errors, Work work) {
    Thread worker = Thread.currentThread();
    AtomicBoolean signalled = new AtomicBoolean();
    CompletableFuture<Boolean> finished = new CompletableFuture<>();
    Runnable onSignal =
        () -> {
          if (!finished.isDone()) {
            signalled.set(true);
            worker.interrupt();
            finished.completeOnTimeout(false, CLEAN_UP_TIMEOUT_SECONDS, TimeUnit.SECONDS).join();
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(onSignal, "clean-up"));
    try {
      return work.run() ? ExitCode.OK : ExitCode.SOFTWARE;
    } catch (InterruptedException e) {
      return ExitCode.SOFTWARE;
    } catch (RuntimeException e) {
      // Libraries wrap an interrupt in many kinds of exception. The user asked to stop, so none is
      // reported.
      if (signalled.get()) {
        return ExitCode.SOFTWARE;
      }
      if (!(e instanceof LocalModeException || e instanceof BadFileException)) {
        throw e;
      }
      errors.println("coxswain: " + ConsoleOutput.printable(String.valueOf(e.getMessage())));
      errors.flush();
      return ExitCode.SOFTWARE;
    } finally {
      finished.complete(true);
    }
  }
}
