package io.coxswain.progress;

import io.coxswain.progress.Sample.Epoch;
import io.coxswain.progress.Sample.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a bar of tqdm, which Hugging Face's Trainer and Lightning use too. */
final class TqdmBar {
  private static final String COUNT = "\\d{1,19}+(?:\\.\\d{1,20}+)?+[kMGTPE]?+";

  /** Matches {@code 3/10 [00:01<00:02, 2.5it/s, loss=1]} and {@code 3it [00:01, 2.5it/s]}. */
  private static final Pattern COUNTS =
      Pattern.compile(
          ("(?<![\\w./])(?<step>" + COUNT + ")")
              + ("(?:/(?<total>" + COUNT + "|\\?)| ?[A-Za-z]{1,20}+)")
              + " \\[\\d{1,6}+:[\\d:]{2,5}+(?:<[\\d:?]{1,12}+)?+"
              + "(?:, {1,8}+(?<rate>[^,\\]]{1,40}+))?+(?<postfix>[^\\]]{0,1000}+)\\]");

  private static final Pattern GRAPHIC = Pattern.compile("(?:\\d{1,3}+%)?+\\|[^|]{0,500}+\\| $");
  private static final Pattern OTHER_UNIT =
      Pattern.compile("[\\d?][kMGTPE]?i?B/s|s/i?B\\b|(?i:bytes?|files?|shards?)\\b");

  /** The datasets library names its bars for its methods. The metric mAP must not match. */
  private static final Pattern DATASET_METHOD = Pattern.compile("\\b(?:Map|Filter)\\b");

  private static final Pattern COUNTS_EPOCHS = Fields.pattern("\\bepochs?\\b|\\depochs?/s");
  private static final Pattern FIRST_WORD = Pattern.compile("\\p{L}{1,40}+");

  private TqdmBar() {}

  /** The text after the first bar. Output that interrupts a bar is appended to it. */
  static String textAfter(String text) {
    Matcher counts = COUNTS.matcher(text);
    return counts.find() ? text.substring(counts.end()) : "";
  }

  static @Nullable Sample read(String text) {
    Matcher counts = COUNTS.matcher(text);
    Long step = counts.find() ? Numbers.scaledCount(counts.group("step")) : null;
    if (step == null) {
      return null;
    }
    Long printedTotal = Numbers.scaledCount(counts.group("total"));
    long total = printedTotal == null ? 0 : printedTotal;
    String description = GRAPHIC.matcher(text.substring(0, counts.start())).replaceFirst("");
    String rate = counts.group("rate") == null ? "" : counts.group("rate");
    String labels = description + " " + counts.group("postfix");
    Epoch epoch = Fields.epoch(labels);
    Double loss = Fields.loss(labels);
    Kind kind = kind(description, rate, epoch, loss);

    // The numbers in a description change, and so may the length of a named epoch.
    Matcher word = FIRST_WORD.matcher(description);
    String key = "tqdm " + (word.find() ? word.group() : "") + (epoch == null ? total : "");
    Sample sample =
        Sample.of(key, kind, step, total)
            .withCountText(counts.group("step"))
            .withStarted(step > 0 && !rate.startsWith("?"))
            .withEpoch(kind == Kind.EPOCHS ? epochUnderWay(step, total) : epoch)
            .withLoss(loss);
    return kind == Kind.OTHER_WORK ? sample.asOtherWork() : sample;
  }

  private static Kind kind(
      String description, String rate, @Nullable Epoch epoch, @Nullable Double loss) {
    String words = Fields.withoutEvaluationMetrics(description);
    if (Keywords.EVALUATION.occurIn(words)
        || (loss == null && epoch == null && isPreparation(words, rate))) {
      return Kind.OTHER_WORK;
    }
    if (epoch == null && COUNTS_EPOCHS.matcher(words + " " + rate).find()) {
      return Kind.EPOCHS;
    }
    if (Keywords.TRAINING.occurIn(words)) {
      return Kind.TRAINING;
    }
    return loss == null ? Kind.UNNAMED : Kind.WITH_LOSS;
  }

  private static boolean isPreparation(String words, String rate) {
    return Keywords.PREPARATION.occurIn(words)
        || DATASET_METHOD.matcher(words).find()
        || OTHER_UNIT.matcher(rate).find();
  }

  /** A bar of epochs counts those that are done, so the next one is under way. */
  private static @Nullable Epoch epochUnderWay(long done, long total) {
    if (Math.max(done, total) >= Integer.MAX_VALUE) {
      return null;
    }
    return new Epoch((int) (done == total && total > 0 ? done : done + 1), (int) total);
  }
}
