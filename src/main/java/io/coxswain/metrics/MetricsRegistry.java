package io.coxswain.metrics;

import io.coxswain.cache.ResourceEventBus;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.operator.Operator;
import io.coxswain.operator.OutageTracker;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusNamingConvention;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxBuilder;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import io.vertx.micrometer.Label;
import io.vertx.micrometer.MetricsDomain;
import io.vertx.micrometer.MicrometerMetricsFactory;
import io.vertx.micrometer.MicrometerMetricsOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Collects the process's metrics and serves them in Prometheus's text format. {@link
 * MetricDefinition} lists Coxswain's own. Gauges are sampled on the operator's event loop, and a
 * scrape is rendered on a worker thread.
 */
public final class MetricsRegistry {
  private static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  /**
   * Gauges are also updated on a timer, so that the series of unused namespaces are removed even if
   * nobody scrapes.
   */
  private static final Duration GAUGE_UPDATE_INTERVAL = Duration.ofMinutes(10);

  private final PrometheusMeterRegistry registry = newRegistry();

  /**
   * Overrides the naming convention, which would remove the word "created" from the name of
   * Kubeflow's counter.
   */
  static PrometheusMeterRegistry newRegistry() {
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    registry
        .config()
        .namingConvention(
            new PrometheusNamingConvention() {
              @Override
              public String name(String name, Meter.Type type, @Nullable String unit) {
                return name.equals(MetricDefinition.CREATED.id())
                    ? name
                    : super.name(name, type, unit);
              }
            });
    return registry;
  }

  /**
   * Makes Vert.x report metrics for its HTTP server and its pools. Event-bus addresses, HTTP
   * methods and paths are not used as labels, because their number is unbounded: each job has an
   * address, and callers choose the rest.
   */
  public void instrument(VertxBuilder builder, VertxOptions options) {
    MicrometerMetricsOptions metrics =
        new MicrometerMetricsOptions()
            .setEnabled(true)
            .setLabels(EnumSet.of(Label.HTTP_CODE, Label.POOL_TYPE, Label.POOL_NAME));
    EnumSet.complementOf(EnumSet.of(MetricsDomain.HTTP_SERVER, MetricsDomain.NAMED_POOLS))
        .forEach(metrics::addDisabledMetricsCategory);
    // Vert.x registers these gauges again for each request, which makes Micrometer log a warning.
    registry.config().meterFilter(MeterFilter.denyNameStartsWith("vertx.http.server.active"));
    builder
        .with(options.setMetricsOptions(metrics))
        .withMetrics(new MicrometerMetricsFactory(registry));
  }

  /**
   * Starts to measure the operator, and returns the handler for {@code /metrics}. Call it before
   * the operator is deployed.
   */
  public Handler<RoutingContext> watch(Vertx vertx, Operator operator, ApiServerConnection server) {
    List.of(
            new JvmMemoryMetrics(),
            new JvmGcMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));

    OperatorMetrics operatorMetrics = new OperatorMetrics(registry);
    operator.onPass(operatorMetrics);
    server.observe(operatorMetrics::countRequest);

    JobMetrics jobs = new JobMetrics(registry, operator::owns, Clock.systemUTC());
    ResourceEventBus.subscribeToJobChanges(vertx, jobs::changed);
    operator.onCollected(jobs::collected);

    AvoidedNodeGauges avoidedNodes = new AvoidedNodeGauges(registry);
    List<Runnable> gaugeUpdates =
        new ArrayList<>(
            List.of(
                () -> jobs.updateGauges(operator.cache().jobs()),
                () -> avoidedNodes.update(operator.cache().jobs()),
                sampledGauge(MetricDefinition.SHARDS_HELD, operator::shardsHeld),
                sampledGauge(MetricDefinition.SHARDS, operator::shards),
                sampledGauge(MetricDefinition.READY, () -> operator.isServing() ? 1 : 0)));
    operator
        .recorder()
        .ifPresent(
            recorder -> {
              recorder.onUsage(jobs::used);
              gaugeUpdates.add(new HistoryMetrics(registry, recorder)::update);
            });
    OutageTracker outages = operator.outages();
    for (String subject : outages.subjects()) {
      gaugeUpdates.add(
          sampledGauge(
              MetricDefinition.UNSERVED, () -> outages.of(subject).isPresent() ? 1 : 0, subject));
    }
    vertx.setPeriodic(
        GAUGE_UPDATE_INTERVAL.toMillis(), unused -> gaugeUpdates.forEach(Runnable::run));
    return request -> {
      gaugeUpdates.forEach(Runnable::run);
      vertx
          .executeBlocking(this::render)
          .onSuccess(text -> request.response().putHeader("content-type", CONTENT_TYPE).end(text))
          .onFailure(request::fail);
    };
  }

  /**
   * Registers a gauge for state that only the event loop may read. Run the returned task on that
   * loop to update the gauge.
   */
  private Runnable sampledGauge(MetricDefinition metric, IntSupplier source, String... labels) {
    AtomicInteger sample = new AtomicInteger();
    metric.gauge(registry, sample::get, labels);
    return () -> sample.set(source.getAsInt());
  }

  private Buffer render() throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    registry.scrape(text, CONTENT_TYPE);
    return Buffer.buffer(text.toByteArray());
  }
}
