package io.coxswain.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import io.coxswain.cli.config.ConfigKeys;
import io.coxswain.cli.config.Configuration;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.node.ObjectNode;

/**
 * Configures Logback to write text or JSON to standard error. Libraries log only warnings and
 * errors.
 */
public final class Logging {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX").withZone(ZoneOffset.UTC);

  private Logging() {}

  public static void configure(Configuration config) {
    install(
        (LoggerContext) LoggerFactory.getILoggerFactory(),
        config.get(ConfigKeys.LOG_FORMAT).equals("json") ? Logging::json : Logging::text,
        Level.toLevel(config.get(ConfigKeys.LOG_LEVEL)));
  }

  /** Logs only warnings and errors, so that the log does not bury a command's own output. */
  static void warningsOnly() {
    warningsOnly((LoggerContext) LoggerFactory.getILoggerFactory());
  }

  /**
   * Logs an exception that has ended a thread. Closing Vert.x does not wait for its workers, and
   * one that ends afterwards cannot hand over its result. Nobody waits for that, so it is no error.
   */
  static void reportUncaught(Logger log, Thread thread, Throwable cause) {
    boolean isLateResult =
        cause instanceof RejectedExecutionException && thread instanceof FastThreadLocalThread;
    (isLateResult ? log.atDebug() : log.atError())
        .setCause(cause)
        .log("Uncaught exception in the thread {}", thread.getName());
  }

  static void warningsOnly(LoggerContext logback) {
    install(logback, Logging::text, Level.WARN);
    // On a busy machine, class loading alone blocks an event loop long enough for this checker to
    // print pages of stack traces.
    logback.getLogger("io.vertx.core.impl.BlockedThreadChecker").setLevel(Level.OFF);
  }

  private static void install(
      LoggerContext logback, Function<ILoggingEvent, String> format, Level level) {
    logback.reset();
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setCharset(UTF_8);
    encoder.setLayout(
        new LayoutBase<>() {
          @Override
          public String doLayout(ILoggingEvent event) {
            return format.apply(event) + "\n";
          }
        });
    encoder.setContext(logback);
    encoder.start();
    ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
    console.setContext(logback);
    console.setTarget("System.err");
    console.setEncoder(encoder);
    console.start();
    logback.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(console);
    logback
        .getLogger(Logger.ROOT_LOGGER_NAME)
        .setLevel(level.isGreaterOrEqual(Level.WARN) ? level : Level.WARN);
    logback.getLogger("io.coxswain").setLevel(level);
    // These print a stack trace for each lost connection. The history logs the cause once.
    logback.getLogger("com.zaxxer.hikari").setLevel(Level.OFF);
    logback.getLogger("org.flywaydb").setLevel(Level.OFF);
    // It warns that v2beta1 and v1alpha1 are unstable, though MPIJob and TrainJob have no others.
    logback
        .getLogger("io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils")
        .setLevel(Level.ERROR);
    // These loggers warn at every start, and print stack traces whenever a member leaves the bus.
    logback.getLogger("com.hazelcast.instance.impl.HazelcastInstanceFactory").setLevel(Level.ERROR);
    logback.getLogger("com.hazelcast.internal.server.tcp").setLevel(Level.ERROR);
  }

  /**
   * Formats one entry. Messages and exceptions can quote a user's text, so the message is kept to
   * one line and the stack trace is indented. That text then cannot forge an entry.
   */
  static String text(ILoggingEvent event) {
    String entry =
        "%s %-5s %s"
            .formatted(
                TIME.format(event.getInstant()),
                event.getLevel(),
                MessageText.oneLine(messageOf(event)));
    return entry
        + traceOf(event)
            .lines()
            .map(line -> "\n    " + MessageText.oneLine(line))
            .collect(joining());
  }

  static String json(ILoggingEvent event) {
    ObjectNode entry =
        Json.object()
            .put("time", TIME.format(event.getInstant()))
            .put("level", event.getLevel().toString())
            .put("logger", event.getLoggerName())
            .put("message", messageOf(event));
    if (event.getThrowableProxy() != null) {
      entry.put("exception", traceOf(event));
    }
    // Non-ASCII is escaped because some log readers treat U+2028 and U+0085 as line breaks.
    return Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(entry);
  }

  private static String messageOf(ILoggingEvent event) {
    return requireNonNullElse(event.getFormattedMessage(), "");
  }

  private static String traceOf(ILoggingEvent event) {
    return event.getThrowableProxy() == null
        ? ""
        : ThrowableProxyUtil.asString(event.getThrowableProxy());
  }
}
