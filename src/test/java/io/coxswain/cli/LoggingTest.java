package io.coxswain.cli;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.read.ListAppender;
import io.coxswain.fixture.SampleJob;
import io.coxswain.testing.Await;
import io.coxswain.text.Json;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Tests the text and JSON log formats. */
class LoggingTest {
  private static final String FORGERY = "2026-01-01T00:00:00.000Z ERROR forged";

  @Test
  void anEntryIsATimeALevelAndAMessage() {
    assertThat(Logging.text(event("é", null))).isEqualTo("1970-01-01T00:00:01.000Z WARN  Job é");
    assertThat(Json.parse(Logging.json(event("é", null))))
        .isEqualTo(
            SampleJob.json(
                "{'time': '1970-01-01T00:00:01.000Z', 'level': 'WARN', 'logger':"
                    + " 'io.coxswain.Some', 'message': 'Job é'}"));
  }

  @Test
  void anInteractiveCommandDoesNotLogABlockedEventLoop() {
    LoggerContext logback = new LoggerContext();

    Logging.warningsOnly(logback);

    assertThat(logback.getLogger("io.vertx.core.impl.BlockedThreadChecker").isWarnEnabled())
        .isFalse();
    assertThat(logback.getLogger("io.vertx.core.impl.ContextImpl").isWarnEnabled()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\n",
        "\r",
        "\r\n",
        "\u0085",
        "\u2028",
        "\u2029",
        "\013",
        "\033[2K\033[G",
        "\"}\n{\""
      })
  void aUsersTextCannotForgeALogEntry(String lineBreak) {
    String text = "x" + lineBreak + FORGERY;
    LoggingEvent event = event(text, new IllegalStateException(text, new IOException(text)));

    List<String> lines = List.of(Logging.text(event).split("\\R", -1));
    assertThat(lines.get(0)).endsWith(FORGERY);
    assertThat(lines.subList(1, lines.size()))
        .isNotEmpty()
        .allMatch(line -> line.startsWith("    "));
    assertThat(lines).noneMatch(line -> line.contains("\033"));

    assertThat(Logging.json(event)).matches("\\p{Print}+");
    JsonNode entry = Json.parse(Logging.json(event));
    assertThat(Json.text(entry, "message")).isEqualTo("Job " + text);
    assertThat(Json.text(entry, "exception")).contains("IllegalStateException", "IOException");
  }

  private static LoggingEvent event(String name, Throwable cause) {
    LoggingEvent event =
        new LoggingEvent(
            "",
            new LoggerContext().getLogger("io.coxswain.Some"),
            Level.WARN,
            "Job {}",
            cause,
            new Object[] {name});
    event.setInstant(Instant.ofEpochSecond(1));
    return event;
  }

  @Test
  void aWorkerThatEndsAfterVertxHasClosedIsNoErrorButAnyOtherUncaughtExceptionIs() {
    LoggerContext context = new LoggerContext();
    context.setMDCAdapter(new LogbackMDCAdapter());
    ListAppender<ILoggingEvent> entries = new ListAppender<>();
    entries.start();
    ch.qos.logback.classic.Logger log = context.getLogger("test");
    log.addAppender(entries);
    CompletableFuture<Thread> started = new CompletableFuture<>();
    CompletableFuture<Void> closed = new CompletableFuture<>();
    CompletableFuture<Throwable> uncaught = new CompletableFuture<>();
    Vertx vertx = Vertx.vertx();
    vertx
        .createSharedWorkerExecutor("late")
        .executeBlocking(
            () -> {
              Thread.currentThread()
                  .setUncaughtExceptionHandler((thread, cause) -> uncaught.complete(cause));
              started.complete(Thread.currentThread());
              return closed.join();
            },
            false)
        .onComplete(unused -> {});
    Thread worker = started.join();
    vertx.close().await();
    closed.complete(null);
    assertThat(uncaught).succeedsWithin(Await.LIMIT);

    Logging.reportUncaught(log, worker, uncaught.join());
    Logging.reportUncaught(log, worker, new IllegalStateException());
    Logging.reportUncaught(log, Thread.currentThread(), uncaught.join());

    assertThat(entries.list)
        .extracting(ILoggingEvent::getLevel)
        .containsExactly(Level.DEBUG, Level.ERROR, Level.ERROR);
  }
}
