package io.coxswain.model.observed;

import io.coxswain.model.status.TrainingStep;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the log of one run of a container has shown of its training so far.
 *
 * @param total the step at which the count ends, or 0 if the program does not say
 * @param lastEpoch the number of the last epoch, or 0 if the program does not say
 * @param stepsPerSecond the recent rate, or 0 until it is known
 * @param wrapped the count has started again in this run, and the program names no epoch. A lower
 *     step may then be further on than a higher one
 * @param lossNanSince the step since which the loss has stayed NaN
 * @param changedAt when this count or another, such as that of a validation run, last changed
 */
public record ProgressReading(
    TrainingStep position,
    long total,
    int lastEpoch,
    double stepsPerSecond,
    boolean wrapped,
    @Nullable Long lossNanSince,
    Instant changedAt) {

  public ProgressReading withChangedAt(Instant time) {
    return new ProgressReading(
        position, total, lastEpoch, stepsPerSecond, wrapped, lossNanSince, time);
  }
}
