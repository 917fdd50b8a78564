package io.coxswain.metrics;

import io.coxswain.operator.history.HistoryRecorder;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;

/** Exports the state of the history's recorder. The operator's event loop owns it. */
final class HistoryMetrics {
  private final HistoryRecorder recorder;
  private final Counter droppedJobs;
  private final Counter droppedLogs;

  /** The thread that renders a scrape reads this. */
  private volatile HistoryRecorder.Status status =
      new HistoryRecorder.Status(false, Duration.ZERO, 0, 0, 0);

  HistoryMetrics(MeterRegistry registry, HistoryRecorder recorder) {
    this.recorder = recorder;
    MetricDefinition.HISTORY_UP.gauge(registry, () -> status.up() ? 1 : 0);
    MetricDefinition.HISTORY_LAG.gauge(registry, () -> status.lag().toSeconds());
    MetricDefinition.HISTORY_SIZE.gauge(registry, () -> status.bytes());
    droppedJobs = MetricDefinition.HISTORY_DROPPED.counter(registry, "job");
    droppedLogs = MetricDefinition.HISTORY_DROPPED.counter(registry, "log");
  }

  void update() {
    HistoryRecorder.Status latest = recorder.status();
    droppedJobs.increment((double) (latest.droppedJobs() - status.droppedJobs()));
    droppedLogs.increment((double) (latest.droppedLogs() - status.droppedLogs()));
    status = latest;
  }
}
