package io.coxswain.cli;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import io.coxswain.cli.config.Configuration;
import io.coxswain.http.HttpTimings;
import io.coxswain.kube.StartupException;
import io.coxswain.operator.OperatorTimings;
import io.coxswain.testing.Await;
import io.coxswain.testing.TestNamespace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.slf4j.helpers.MessageFormatter;

/**
 * Runs an operator inside the test's JVM and captures its log. It starts much faster than a
 * process, so each scenario can have its own.
 */
public final class EmbeddedOperator implements AutoCloseable {
  /** An operator's threads inherit its log from the thread that starts it. */
  private static final InheritableThreadLocal<List<String>> LOG = new InheritableThreadLocal<>();

  /** Notices a revoked permission or a new certificate sooner than the shipped timings do. */
  private static final HttpTimings HTTP_TIMINGS =
      new HttpTimings(
          /* reviewCacheTtl= */ Duration.ofMillis(500),
          /* certificateReloadInterval= */ Duration.ofMillis(200),
          HttpTimings.DEFAULT.heartbeatInterval(),
          HttpTimings.DEFAULT.streamWriteTimeout());

  static {
    ((LoggerContext) LoggerFactory.getILoggerFactory()).addTurboFilter(new Recorder());
  }

  private final List<String> log = new CopyOnWriteArrayList<>();
  private final OperatorService service;

  private EmbeddedOperator(OperatorTimings timings, Path kubeconfig, String configuration) {
    LOG.set(log);
    try {
      Path file = Files.createTempFile(kubeconfig.getParent(), "coxswain", ".yaml");
      service =
          OperatorService.open(
              Configuration.of(Files.writeString(file, configuration), Map.of(), Map.of()),
              kubeconfig,
              timings,
              HTTP_TIMINGS);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      LOG.remove();
    }
  }

  /**
   * Starts an operator for one namespace and kind, with extra lines of configuration. It does not
   * wait for readiness.
   */
  public static EmbeddedOperator launch(TestNamespace jobs, Path kubeconfig, String... lines) {
    return launch(OperatorTimings.DEFAULT, jobs, kubeconfig, lines);
  }

  public static EmbeddedOperator launch(
      OperatorTimings timings, TestNamespace jobs, Path kubeconfig, String... lines) {
    return launch(
        timings,
        kubeconfig,
        "namespace: %s\nkinds: %s\n%s"
            .formatted(jobs.name(), jobs.kind().name(), String.join("\n", lines)));
  }

  public static EmbeddedOperator launch(Path kubeconfig, String configuration) {
    return launch(OperatorTimings.DEFAULT, kubeconfig, configuration);
  }

  public static EmbeddedOperator launch(
      OperatorTimings timings, Path kubeconfig, String configuration) {
    return new EmbeddedOperator(timings, kubeconfig, configuration);
  }

  /**
   * Waits until the operator is ready. If it cannot start, closes it and throws the error that a
   * user would see.
   */
  public EmbeddedOperator ready() {
    try {
      CompletableFuture.runAsync(service::awaitReady, task -> new Thread(task).start())
          .get(Await.LIMIT.toSeconds(), TimeUnit.SECONDS);
      return this;
    } catch (ExecutionException | InterruptedException | TimeoutException e) {
      close();
      throw e.getCause() instanceof StartupException refusal
          ? refusal
          : new IllegalStateException("not ready: " + log, e);
    }
  }

  /** Returns the log so far. Each line is a level and a message. */
  public List<String> log() {
    return List.copyOf(log);
  }

  /** The configuration must set {@code http.port}. */
  public int httpPort() {
    return service.page().orElseThrow().getPort();
  }

  public void awaitLog(String text) {
    eventually(() -> assertThat(log()).anyMatch(line -> line.contains(text)));
  }

  public void assertSaidOnce(String text) {
    awaitLog(text);
    assertThat(log()).as("%s", log).filteredOn(line -> line.contains(text)).hasSize(1);
  }

  @Override
  public void close() {
    service.close();
  }

  private static final class Recorder extends TurboFilter {
    @Override
    public FilterReply decide(
        Marker marker,
        Logger logger,
        Level level,
        String format,
        Object[] values,
        Throwable cause) {
      List<String> log = LOG.get();
      Level minLevel = logger.getName().startsWith("io.coxswain") ? Level.INFO : Level.WARN;
      // A busy machine can delay any thread, so these warnings say nothing about the operator.
      boolean aboutTheMachine = logger.getName().endsWith("BlockedThreadChecker");
      if (log == null || aboutTheMachine || format == null || !level.isGreaterOrEqual(minLevel)) {
        return FilterReply.NEUTRAL;
      }
      log.add(level + " " + MessageFormatter.basicArrayFormat(format, values));
      return FilterReply.DENY;
    }
  }
}
