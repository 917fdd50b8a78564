package io.coxswain.progress;

import io.coxswain.progress.Sample.Epoch;
import io.coxswain.progress.Sample.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the formats of the common libraries, and gives each step the epoch of its heading. */
final class AutoParser implements LineParser {
  /** The first of these that recognises a text decides what it means. */
  private static final List<Function<String, @Nullable Sample>> FORMATS =
      List.of(TqdmBar::read, KerasBar::read, RichBar::read, StepLine::read, StepLine::readEpoch);

  private @Nullable Epoch heading;
  private boolean kerasEpochEnded;

  @Override
  public void parse(List<String> redraws, Listener listener) {
    List<Sample> samples = new ArrayList<>();
    List<Double> losses = new ArrayList<>();
    for (String text : redraws) {
      read(text, samples, losses);
      read(TqdmBar.textAfter(text), samples, losses);
    }
    boolean endsKerasBar = samples.stream().anyMatch(s -> isKeras(s) && s.isFinished());
    for (Sample sample : samples) {
      listener.onSample(
          isKeras(sample) && !isKerasFit(endsKerasBar)
              ? sample.asOtherWork()
              : withHeading(sample));
    }
    kerasEpochEnded |= endsKerasBar;
    losses.forEach(listener::onLoss);
  }

  private static void read(String text, List<Sample> samples, List<Double> losses) {
    if (text.isBlank()) {
      return;
    }
    for (Function<String, @Nullable Sample> format : FORMATS) {
      Sample sample = format.apply(text);
      if (sample != null) {
        samples.add(sample);
        return;
      }
    }
    Double loss = Fields.loss(text);
    if (loss != null && !Keywords.EVALUATION.occurIn(Fields.withoutEvaluationMetrics(text))) {
      losses.add(loss);
    }
  }

  private Sample withHeading(Sample sample) {
    Epoch epoch = sample.epoch();
    if (sample.kind() == Kind.EPOCHS && epoch != null) {
      // A second heading shows that an epoch has been trained.
      boolean follows = heading != null && epoch.number() > heading.number();
      heading = epoch;
      kerasEpochEnded = false;
      return follows ? sample.withStarted(true) : sample;
    }
    return epoch == null && sample.kind().outranks(Kind.EPOCHS)
        ? sample.withEpoch(heading)
        : sample;
  }

  /**
   * Keras draws the same bar for fit and evaluate, but only fit prints a heading before each one. A
   * log that is read from the middle of an epoch has no heading, and a bar that has not ended.
   */
  private boolean isKerasFit(boolean endsBar) {
    return !kerasEpochEnded && (heading != null || !endsBar);
  }

  private static boolean isKeras(Sample sample) {
    return sample.key().equals(KerasBar.KEY);
  }
}
