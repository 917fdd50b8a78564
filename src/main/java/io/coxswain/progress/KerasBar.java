package io.coxswain.progress;

import io.coxswain.progress.Sample.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the bar of Keras, and the line that takes its place with {@code verbose=2}. */
final class KerasBar {
  /** The total is no part of the key, because it may be unknown until the first epoch ends. */
  static final String KEY = "keras";

  private static final Pattern BAR =
      Pattern.compile(
          "\\s{0,20}+(?<step>\\d{1,18}+)/(?<total>\\d{1,18}+|Unknown) "
              + "(?:━|\\[[=>.]{1,60}+\\]|(?:- )?\\d{1,9}+s\\b)");

  private KerasBar() {}

  static @Nullable Sample read(String text) {
    Matcher bar = BAR.matcher(text);
    if (!bar.lookingAt()) {
      return null;
    }
    long step = Numbers.countOrZero(bar.group("step"));
    Sample sample =
        Sample.of(KEY, Kind.TRAINING, step, Numbers.countOrZero(bar.group("total")))
            .withStarted(step > 0)
            .withLoss(Fields.loss(text));
    // Predictions and downloads have the same bar, but no metrics.
    return text.contains("/step - ") || sample.loss() != null ? sample : sample.asOtherWork();
  }
}
