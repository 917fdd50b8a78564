package io.coxswain.progress;

import io.coxswain.model.status.TrainingStep;
import org.jspecify.annotations.Nullable;

/**
 * The count that one line or one redraw of a bar shows.
 *
 * @param key tells this counter from the others in the log
 * @param countText the count as it was printed, which may be finer than the step
 * @param started false for a count that is printed before its work, such as a bar's first drawing
 */
record Sample(
    String key,
    Kind kind,
    String countText,
    long step,
    long total,
    boolean started,
    @Nullable Epoch epoch,
    @Nullable Double loss) {

  /** What is counted. A later constant is better evidence of the training's steps. */
  enum Kind {
    /** Validation, a download or other work that is not training. */
    OTHER_WORK,
    EPOCHS,
    /** A count that does not say what it counts. */
    UNNAMED,
    WITH_LOSS,
    TRAINING;

    boolean outranks(Kind other) {
      return compareTo(other) > 0;
    }
  }

  /** An epoch's number, and the number of the last one or 0. */
  record Epoch(int number, int last) {}

  static Sample of(String key, Kind kind, long step, long total) {
    return new Sample(key, kind, Long.toString(step), step, total, true, null, null);
  }

  Sample withCountText(String text) {
    return new Sample(key, kind, text, step, total, started, epoch, loss);
  }

  Sample withStarted(boolean value) {
    return new Sample(key, kind, countText, step, total, value, epoch, loss);
  }

  Sample withEpoch(@Nullable Epoch value) {
    return new Sample(key, kind, countText, step, total, started, value, loss);
  }

  Sample withLoss(@Nullable Double value) {
    return new Sample(key, kind, countText, step, total, started, epoch, value);
  }

  Sample asOtherWork() {
    return new Sample("other " + key, Kind.OTHER_WORK, countText, step, total, started, null, null);
  }

  TrainingStep position() {
    return new TrainingStep(step, epoch == null || kind == Kind.EPOCHS ? null : epoch.number());
  }

  boolean isFinished() {
    return total > 0 && step >= total;
  }

  boolean showsSameCountAs(Sample other) {
    return countText.equals(other.countText) && position().equals(other.position());
  }
}
