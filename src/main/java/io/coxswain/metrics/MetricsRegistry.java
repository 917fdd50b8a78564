package io.coxswain.metrics;

import io.coxswain.cache.JobChange;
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
 * The process's metrics, in Prometheus's format. {@link MetricDefinition} lists those of its own.
 */
public final class MetricsRegistry {
  private static final String FORMAT = "text/plain; version=0.0.4; charset=utf-8";

  /** So that namespaces come and go without a trace even if nobody scrapes. */
  private static final Duration SURVEY_EVERY = Duration.ofMinutes(10);

  private final PrometheusMeterRegistry registry = newRegistry();

  /** Left to itself, Micrometer would cut the word "created" out of Kubeflow's counter. */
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
   * Makes a Vert.x report its HTTP server and its pools. The event bus has an address for each job,
   * and a caller chooses the method and the path, so none of those becomes a label.
   */
  public void instrument(VertxBuilder builder, VertxOptions options) {
    MicrometerMetricsOptions metrics =
        new MicrometerMetricsOptions()
            .setEnabled(true)
            .setLabels(EnumSet.of(Label.HTTP_CODE, Label.POOL_TYPE, Label.POOL_NAME));
    EnumSet.complementOf(EnumSet.of(MetricsDomain.HTTP_SERVER, MetricsDomain.NAMED_POOLS))
        .forEach(metrics::addDisabledMetricsCategory);
    // Vert.x registers these gauges again for each request, which Micrometer warns of.
    registry.config().meterFilter(MeterFilter.denyNameStartsWith("vertx.http.server.active"));
    builder
        .with(options.setMetricsOptions(metrics))
        .withMetrics(new MicrometerMetricsFactory(registry));
  }

  /** Measures an operator that has yet to be deployed, and returns what answers a scrape. */
  public Handler<RoutingContext> watch(Vertx vertx, Operator operator, ApiServerConnection server) {
    List.of(
            new JvmMemoryMetrics(),
            new JvmGcMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));

    OperatorMetrics work = new OperatorMetrics(registry);
    operator.onPass(work);
    server.observe(work::answered);

    JobMetrics jobs = new JobMetrics(registry, operator::owns, Clock.systemUTC());
    JobChange.subscribe(vertx, jobs::changed);
    operator.onCollected(jobs::collected);

    List<Runnable> surveys =
        new ArrayList<>(
            List.of(
                () -> jobs.survey(operator.cache().jobs()),
                sampled(MetricDefinition.SHARDS_HELD, operator::shardsHeld),
                sampled(MetricDefinition.SHARDS, operator::shards),
                sampled(MetricDefinition.READY, () -> operator.isServing() ? 1 : 0)));
    OutageTracker outages = operator.outages();
    for (String subject : outages.subjects()) {
      surveys.add(
          sampled(
              MetricDefinition.UNSERVED, () -> outages.of(subject).isPresent() ? 1 : 0, subject));
    }
    vertx.setPeriodic(SURVEY_EVERY.toMillis(), unused -> surveys.forEach(Runnable::run));
    return request -> {
      surveys.forEach(Runnable::run);
      vertx
          .executeBlocking(this::render)
          .onSuccess(text -> request.response().putHeader("content-type", FORMAT).end(text))
          .onFailure(request::fail);
    };
  }

  /** A gauge of state that only the event loop may read. Running the result takes a sample. */
  private Runnable sampled(MetricDefinition metric, IntSupplier source, String... labels) {
    AtomicInteger sample = new AtomicInteger();
    metric.gauge(registry, sample::get, labels);
    return () -> sample.set(source.getAsInt());
  }

  private Buffer render() throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    registry.scrape(text, FORMAT);
    return Buffer.buffer(text.toByteArray());
  }
}
