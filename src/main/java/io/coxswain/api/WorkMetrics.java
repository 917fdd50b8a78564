package io.coxswain.api;

import io.coxswain.kube.Reply;
import io.coxswain.kube.Request;
import io.coxswain.operator.PassListener;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Measures the operator's own work: its passes and its requests. The event loop owns it. */
final class WorkMetrics implements PassListener {
  private static final List<Duration> BUCKETS =
      IntStream.of(1, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000)
          .mapToObj(Duration::ofMillis)
          .toList();

  private record Outcome(String verb, int code) {}

  private final MeterRegistry registry;
  private final Timer passTime;
  private final Timer queueDelay;
  private final Counter passErrors;
  private final Map<Outcome, Counter> requests = new HashMap<>();

  WorkMetrics(MeterRegistry registry) {
    this.registry = registry;
    passTime = Metric.PASS_TIME.histogram(registry, BUCKETS);
    queueDelay = Metric.QUEUE_DELAY.histogram(registry, BUCKETS);
    passErrors = Metric.PASS_ERRORS.counter(registry);
  }

  @Override
  public void passed(long waitedNanos, long tookNanos, boolean failed) {
    queueDelay.record(waitedNanos, TimeUnit.NANOSECONDS);
    passTime.record(tookNanos, TimeUnit.NANOSECONDS);
    if (failed) {
      passErrors.increment();
    }
  }

  void answered(Request request, Reply reply) {
    String verb = request.path().contains("watch=true") ? "WATCH" : request.method().name();
    requests.computeIfAbsent(new Outcome(verb, reply.code()), this::counterOf).increment();
  }

  private Counter counterOf(Outcome outcome) {
    String code = outcome.code() == Reply.NO_ANSWER ? "none" : Integer.toString(outcome.code());
    return Metric.REQUESTS.counter(registry, outcome.verb(), code);
  }
}
