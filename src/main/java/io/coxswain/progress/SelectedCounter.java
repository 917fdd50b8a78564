package io.coxswain.progress;

import io.coxswain.model.observed.ProgressReading;
import io.coxswain.model.status.TrainingStep;
import io.coxswain.progress.Sample.Epoch;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The position and the rate of the counter that is taken for the training's. */
final class SelectedCounter {
  private final StepRate rate = new StepRate();
  private Sample latest;
  private Instant steppedAt;
  private boolean wrapped;
  private boolean restartsEachEpoch;
  private boolean continuedIntoEpoch;

  SelectedCounter(Instant time, Sample first) {
    latest = first;
    steppedAt = time;
  }

  void moveTo(Instant time, Sample sample) {
    int order = sample.position().compareTo(latest.position());
    boolean named = sample.position().epoch() != null;
    // Lightning resets its bar before it changes the epoch in the description.
    if (order == 0 || (order < 0 && named && !sample.started())) {
      return;
    }
    Duration elapsed = Duration.between(steppedAt, time);
    Double steps = stepsTo(sample, elapsed);
    if (steps != null) {
      rate.add(steps, elapsed);
    }
    if (epochsTo(sample) > 0) {
      restartsEachEpoch |= sample.step() <= latest.step();
      continuedIntoEpoch = !restartsEachEpoch;
    }
    wrapped = order < 0 || (wrapped && epochsTo(sample) <= 0);
    latest = sample;
    steppedAt = time;
  }

  /** The steps since the latest sample, or null if the log does not show how many they were. */
  private @Nullable Double stepsTo(Sample sample, Duration elapsed) {
    double difference = (double) sample.step() - latest.step();
    double length = latest.total();
    long epochs = epochsTo(sample);
    if (epochs > 0 && (restartsEachEpoch || difference <= 0)) {
      return length >= latest.step() && length > 0 ? epochs * length + difference : null;
    }
    if (epochs > 0) {
      // Either the count runs through all epochs, or a gap in the log hides its new start.
      return continuedIntoEpoch ? difference : null;
    }
    boolean mayHideRounds =
        (wrapped || difference < 0) && length > 0 && rate.expectedSteps(elapsed) > length;
    if (epochs < 0 || mayHideRounds) {
      return null;
    }
    if (difference >= 0) {
      return difference;
    }
    // A count that falls by less than half its length has more likely gone back to a checkpoint.
    return length >= latest.step() && -difference >= length / 2 ? length + difference : null;
  }

  private long epochsTo(Sample sample) {
    Integer from = latest.position().epoch();
    Integer to = sample.position().epoch();
    return from == null || to == null ? 0 : (long) to - from;
  }

  TrainingStep position() {
    return latest.position();
  }

  ProgressReading reading(@Nullable Long lossNanSince, Instant changedAt) {
    // The total of a count that runs through all epochs must not be multiplied by their number.
    Epoch epoch = position().epoch() == null || continuedIntoEpoch ? null : latest.epoch();
    return new ProgressReading(
        position(),
        latest.total(),
        epoch == null ? 0 : epoch.last(),
        rate.perSecond(),
        wrapped,
        lossNanSince,
        changedAt);
  }
}
