package io.coxswain.progress;

import org.jspecify.annotations.Nullable;

/** Notices a loss that stays NaN. A single one is normal with mixed precision. */
final class NanLoss {
  private static final int MIN_STEPS = 3;

  private int steps;
  private long firstStep;

  /** Redraws and other ranks repeat a step's loss, and it must count once. */
  private boolean stepCounted;

  void nextStep() {
    stepCounted = false;
  }

  void accept(long step, double loss) {
    if (Double.isFinite(loss)) {
      steps = 0;
      stepCounted = false;
    } else if (Double.isNaN(loss) && !stepCounted) {
      if (steps == 0) {
        firstStep = step;
      }
      steps = Math.min(MIN_STEPS, steps + 1);
      stepCounted = true;
    }
  }

  @Nullable Long since() {
    return steps >= MIN_STEPS ? firstStep : null;
  }
}
