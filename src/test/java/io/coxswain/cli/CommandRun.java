package io.coxswain.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.testing.Await;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine;

/** Runs one command on a new thread of this JVM, and captures its output. */
public final class CommandRun implements AutoCloseable {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final CompletableFuture<Integer> code = new CompletableFuture<>();
  private final Thread thread;

  public CommandRun(String... arguments) {
    CommandLine command =
        Coxswain.commandLine()
            .setOut(new PrintWriter(out, true))
            .setErr(new PrintWriter(err, true));
    thread = new Thread(() -> code.complete(command.execute(arguments)));
    thread.start();
  }

  /** Waits for the command to end, and asserts its exit code and that it printed no stack trace. */
  public CommandRun exitsWith(int expected) {
    assertThat(code).succeedsWithin(Await.LIMIT).as(out() + err()).isEqualTo(expected);
    assertThat(err()).doesNotContain("\tat ");
    return this;
  }

  /** Waits for the command to end, with any exit code. */
  public void awaitExit() {
    assertThat(code).succeedsWithin(Await.LIMIT);
  }

  public String out() {
    return out.toString();
  }

  public String err() {
    return err.toString();
  }

  @Override
  public void close() {
    thread.interrupt();
    code.join();
  }
}
