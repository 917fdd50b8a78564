package io.coxswain.progress;

import io.coxswain.model.observed.ProgressReading;
import io.coxswain.model.settings.ProgressFormat;
import io.coxswain.progress.CounterSelector.Change;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows the steps in the log of one run of a container. One thread at a time may use it. */
public final class ProgressTracker {
  private final @Nullable LineParser parser;
  private final CounterSelector selector = new CounterSelector();
  private final NanLoss nanLoss = new NanLoss();
  private @Nullable SelectedCounter count;
  private Instant changedAt = Instant.MIN;

  public ProgressTracker(ProgressFormat format) {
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
  }

  private void acceptLoss(double loss) {
    selector.noteLoss();
    if (count != null) {
      nanLoss.accept(count.position().step(), loss);
    }
  }
}
