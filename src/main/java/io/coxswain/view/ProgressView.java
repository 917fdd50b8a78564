package io.coxswain.view;

import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.ProgressStatus;
import io.coxswain.text.Json;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Renders how far a job's training has got. It gives an estimated end rather than the time left, so
 * that the result changes only when the job does.
 */
final class ProgressView {
  /** The numbers come from a log, so they can give a time that no client could parse. */
  private static final Duration MAX_ESTIMATE = Duration.ofDays(3_650);

  private ProgressView() {}

  /** Returns JSON's null if no step has been seen. */
  static JsonNode of(JobStatus status) {
    ProgressStatus progress = status.recovery().progress();
    if (progress == null) {
      return Json.MAPPER.nullNode();
    }
    double rate = progress.stepsPerSecond();
    boolean advances = status.state() == JobState.RUNNING && rate > 0 && Double.isFinite(rate);
    Instant end = advances ? estimatedEnd(progress) : null;
    return Json.object()
        .put("step", progress.step())
        .put("total", progress.total() > 0 ? Long.valueOf(progress.total()) : null)
        .put("epoch", progress.epoch())
        .put("lastEpoch", knowsLastEpoch(progress) ? Integer.valueOf(progress.lastEpoch()) : null)
        .put("stepsPerSecond", advances ? Double.valueOf(rate) : null)
        .put("estimatedEndTime", end == null ? null : end.toString())
        .put("estimateScope", end == null ? null : scopeOf(progress))
        .put("lossNanSince", progress.lossNanSince())
        .put("time", progress.time().toString());
  }

  private static @Nullable Instant estimatedEnd(ProgressStatus progress) {
    if (progress.total() <= 0 || progress.step() > progress.total()) {
      return null;
    }
    Integer epoch = progress.epoch();
    double laterEpochs =
        epoch != null && knowsLastEpoch(progress) ? (double) progress.lastEpoch() - epoch : 0;
    double stepsLeft = (laterEpochs + 1) * progress.total() - progress.step();
    double seconds = stepsLeft / progress.stepsPerSecond();
    return seconds > MAX_ESTIMATE.toSeconds()
        ? null
        : progress.time().plusSeconds(Math.round(seconds));
  }

  private static String scopeOf(ProgressStatus progress) {
    return progress.epoch() == null || knowsLastEpoch(progress) ? "training" : "epoch";
  }

  private static boolean knowsLastEpoch(ProgressStatus progress) {
    Integer epoch = progress.epoch();
    return epoch != null && progress.lastEpoch() > 0 && progress.lastEpoch() >= epoch;
  }
}
