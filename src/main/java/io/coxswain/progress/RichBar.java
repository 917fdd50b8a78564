package io.coxswain.progress;

import io.coxswain.progress.Sample.Epoch;
import io.coxswain.progress.Sample.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the bar that Lightning draws with Rich, such as {@code Epoch 1/9 ━━━━ 300/600}. */
final class RichBar {
  private static final Pattern BAR =
      Pattern.compile(
          "(?<description>\\p{L}[^━╸╺]{0,100}+)[━╸╺][━╸╺ ]{0,300}+"
              + "(?<step>\\d{1,18}+)/(?<total>\\d{1,18}+|[-?])");

  private RichBar() {}

  static @Nullable Sample read(String text) {
    Matcher bar = BAR.matcher(text);
    if (!bar.lookingAt()) {
      return null;
    }
    long step = Numbers.countOrZero(bar.group("step"));
    Epoch epoch = Fields.epoch(bar.group("description"));
    Sample sample =
        Sample.of("rich", Kind.TRAINING, step, Numbers.countOrZero(bar.group("total")))
            .withStarted(step > 0)
            .withEpoch(epoch)
            .withLoss(Fields.loss(text));
    // Validation and pip's downloads have the same bar, but name no epoch.
    return epoch == null ? sample.asOtherWork() : sample;
  }
}
