package io.coxswain.metrics;

import io.coxswain.kube.ThreadOwner;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.operator.reconcile.ReconcileListener;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Measures the operator's reconcile passes and its requests to the API server. The operator's event
 * loop owns it.
 */
final class OperatorMetrics implements ReconcileListener {
  private static final List<Duration> BUCKETS =
      IntStream.of(1, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000)
          .mapToObj(Duration::ofMillis)
          .toList();

  private record RequestLabels(String verb, int code) {}

  private final ThreadOwner owner = new ThreadOwner();
  private final MeterRegistry registry;
  private final Timer passTime;
  private final Timer queueDelay;
  private final Counter passErrors;
  private final Map<RequestLabels, Counter> requests = new HashMap<>();

  OperatorMetrics(MeterRegistry registry) {
    this.registry = registry;
    passTime = MetricDefinition.PASS_TIME.histogram(registry, BUCKETS);
    queueDelay = MetricDefinition.QUEUE_DELAY.histogram(registry, BUCKETS);
    passErrors = MetricDefinition.PASS_ERRORS.counter(registry);
  }

  @Override
  public void passed(long waitedNanos, long tookNanos, boolean failed) {
    assert owner.isCurrent();
    queueDelay.record(waitedNanos, TimeUnit.NANOSECONDS);
    passTime.record(tookNanos, TimeUnit.NANOSECONDS);
    if (failed) {
      passErrors.increment();
    }
  }

  void countRequest(ApiRequest request, ApiResponse response) {
    assert owner.isCurrent();
    String verb = request.path().contains("watch=true") ? "WATCH" : request.method().name();
    requests.computeIfAbsent(new RequestLabels(verb, response.code()), this::counterOf).increment();
  }

  private Counter counterOf(RequestLabels labels) {
    String code = labels.code() == ApiResponse.NO_ANSWER ? "none" : Integer.toString(labels.code());
    return MetricDefinition.REQUESTS.counter(registry, labels.verb(), code);
  }
}
