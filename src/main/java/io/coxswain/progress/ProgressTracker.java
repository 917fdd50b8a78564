package io.coxswain.progress;

import io.coxswain.model.observed.ProgressReading;
import io.coxswain.model.settings.ProgressFormat;
import io.coxswain.model.status.TrainingStep;
import io.coxswain.progress.CounterSelector.Change;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows the steps in the log of one run of a container. One thread at a time may use it. */
public final class ProgressTracker {
  /** Is told of each new step, and again when a loss follows it. */
  @FunctionalInterface
  public interface StepListener {
    /** The loss is the latest that was logged, or null if there is none or it is not finite. */
    void onStep(Instant time, TrainingStep position, @Nullable Double loss);
  }

  private final StepListener steps;
  private final @Nullable LineParser parser;
  private final CounterSelector selector = new CounterSelector();
  private final NanLoss nanLoss = new NanLoss();
  private @Nullable SelectedCounter count;
  private @Nullable Double latestLoss;
  private Instant changedAt = Instant.MIN;

  public ProgressTracker(ProgressFormat format) {
    this(format, (time, position, loss) -> {});
  }

  public ProgressTracker(ProgressFormat format, StepListener steps) {
    this.steps = steps;
    if (format instanceof ProgressFormat.Custom custom) {
      parser = new CustomParser(custom.pattern());
    } else {
      parser = format.isEnabled() ? new AutoParser() : null;
    }
  }

  /** Takes the log's next line, as the log API returned it. */
  public void accept(Instant time, String line) {
    if (parser == null) {
      return;
    }
    parser.parse(
        Redraws.of(line),
        new LineParser.Listener() {
          @Override
          public void onSample(Sample sample) {
            acceptSample(time, sample);
          }

          @Override
          public void onLoss(double loss) {
            acceptLoss(loss);
            report(time);
          }
        });
  }

  /** Empty until the first step. */
  public Optional<ProgressReading> reading() {
    return count == null
        ? Optional.empty()
        : Optional.of(count.reading(nanLoss.since(), changedAt));
  }

  private void acceptSample(Instant time, Sample sample) {
    Change change = selector.accept(time, sample);
    if (change == Change.NEW_REPORTED_COUNT) {
      count = new SelectedCounter(time, sample);
      nanLoss.nextStep();
    } else if (change == Change.REPORTED_COUNT && count != null) {
      count.moveTo(time, sample);
      nanLoss.nextStep();
    }
    // The lines of stdout and stderr may be stamped slightly out of order.
    if (change != Change.NONE && time.isAfter(changedAt)) {
      changedAt = time;
    }
    if (sample.loss() != null) {
      acceptLoss(sample.loss());
    }
    if (change == Change.NEW_REPORTED_COUNT || change == Change.REPORTED_COUNT) {
      report(time);
    }
  }

  private void report(Instant time) {
    if (count != null) {
      steps.onStep(time, count.position(), latestLoss);
    }
  }

  private void acceptLoss(double loss) {
    latestLoss = Double.isFinite(loss) ? Double.valueOf(loss) : null;
    selector.noteLoss();
    if (count != null) {
      nanLoss.accept(count.position().step(), loss);
    }
  }
}
