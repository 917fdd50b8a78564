package io.coxswain.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.JsonEncoder;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.Encoder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the log to standard error. Libraries are heard only when they warn. */
final class Logging {
  /** A message can quote a user's text, which must not be able to start a line of its own. */
  private static final String TEXT =
      "%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %-5level %replace(%msg){'\\p{Cc}+', ' '}%n";

  private Logging() {}

  static void configure(Configuration config) {
    use(
        config.get(Keys.LOG_FORMAT).equals("json") ? json() : text(),
        Level.toLevel(config.get(Keys.LOG_LEVEL)));
  }

  /** For commands whose own output is what the user came for. */
  static void warningsOnly() {
    use(text(), Level.WARN);
  }

  private static void use(Encoder<ILoggingEvent> encoder, Level level) {
    LoggerContext logback = (LoggerContext) LoggerFactory.getILoggerFactory();
    logback.reset();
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
  }

  private static Encoder<ILoggingEvent> text() {
    PatternLayoutEncoder encoder = new PatternLayoutEncoder();
    encoder.setPattern(TEXT);
    return encoder;
  }

  private static Encoder<ILoggingEvent> json() {
    JsonEncoder encoder = new JsonEncoder();
    encoder.setWithFormattedMessage(true);
    encoder.setWithMessage(false);
    encoder.setWithArguments(false);
    encoder.setWithContext(false);
    encoder.setWithSequenceNumber(false);
    encoder.setWithNanoseconds(false);
    encoder.setWithMDC(false);
    return encoder;
  }
}
