package io.coxswain.cli.local;

import io.coxswain.cli.manifest.BadFileException;
import io.coxswain.local.LocalModeException;
import java.io.PrintWriter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.ExitCode;

/**
 * Runs work that must clean up after itself. Ctrl-C or SIGTERM interrupts it and holds the JVM open
 * while it unwinds, so that its {@code try} blocks are the only clean-up code, whatever stage it
 * has reached.
 */
final class InterruptibleTask {
  private static final long UNWIND_SECONDS = 60;

  interface Work {
    /** Returns whether it succeeded. */
    boolean run() throws InterruptedException;
  }

  private InterruptibleTask() {}

  /** Returns the exit code. After a signal the JVM uses its own. */
  static int run(PrintWriter errors, Work work) {
    Thread worker = Thread.currentThread();
    AtomicBoolean signalled = new AtomicBoolean();
    CompletableFuture<Boolean> unwound = new CompletableFuture<>();
    Runnable onSignal =
        () -> {
          if (!unwound.isDone()) {
            signalled.set(true);
            worker.interrupt();
            unwound.completeOnTimeout(false, UNWIND_SECONDS, TimeUnit.SECONDS).join();
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(onSignal, "unwind"));
    try {
      return work.run() ? ExitCode.OK : ExitCode.SOFTWARE;
    } catch (InterruptedException e) {
      return ExitCode.SOFTWARE;
    } catch (RuntimeException e) {
      // Libraries report an interruption in many ways, and none of them is news to the user.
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
      unwound.complete(true);
    }
  }
}
