package io.coxswain.progress;

import static io.coxswain.progress.Fields.COUNT_END;
import static io.coxswain.progress.Fields.NAME_START;
import static io.coxswain.progress.Fields.SEPARATOR;
import static io.coxswain.progress.Fields.TOTAL;

import io.coxswain.progress.Sample.Kind;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a line that a training loop prints, such as {@code step 120 loss 0.31}. */
final class StepLine {
  private static final String STEP = "(?<step>" + Numbers.COUNT + ")";
  private static final String VALUE = SEPARATOR + STEP + TOTAL + COUNT_END;

  /** The first of these that is found in a line gives its step. */
  private static final List<Form> FORMS =
      List.of(
          new Form("global step", NAME_START + "global[_ ]?step" + VALUE),
          new Form("step", NAME_START + "step" + VALUE),
          new Form("iteration", NAME_START + "iter(?:ation)?" + VALUE),
          // A batch without a total may be the batch's size.
          new Form("batch", NAME_START + "batch(?=[\\s:=\\[\\d,]{1,40}+(?:/|of\\b))" + VALUE),
          // Epoch 2 [300/600], and Epoch: [2][300/600].
          new Form(
              "within epoch",
              (NAME_START + "epoch" + SEPARATOR + "[\\d/]{1,20}+[\\]:,]?+\\s{0,4}+\\[\\s{0,16}+")
                  + ("(?=[\\d,]{1,30}+\\s?/)" + STEP + TOTAL + COUNT_END)),
          // The rounds of XGBoost and LightGBM: [10] train-rmse:0.3.
          new Form("round", "(?:^|\\] )\\[" + STEP + TOTAL + "\\]\\t[^:]{1,60}+: ?[-\\dn]"));

  /** After one of these words, a step or an epoch is a setting. */
  private static final Pattern SETTING_BEFORE =
      Fields.pattern(
          "\\b(?:warm-?up|max|maximum|min|total|num|every|per|until|start|stop|end|last|final|first"
              + "|initial|best|decay|lr|log|logging|save|accumulation|time|from|to) {1,4}+$");

  /** A field alone on its line is part of a printed configuration if it is indented or quoted. */
  private static final Pattern NESTED_SETTING =
      Pattern.compile("[\\s\"'-]++[\\w\"']++\\s*+[:=]\\s*+\\d++,?\\s*+");

  private static final int SETTING_WORD_LENGTH = 20;

  private record Form(String name, Pattern pattern) {
    Form(String name, String regex) {
      this(name, Fields.pattern(regex));
    }

    boolean isWithinEpoch() {
      return !name.equals("global step");
    }
  }

  private StepLine() {}

  static @Nullable Sample read(String text) {
    for (Form form : FORMS) {
      for (Matcher match = form.pattern().matcher(text); match.find(); ) {
        Long step = Numbers.count(match.group("step"));
        if (step != null && !followsSettingWord(text, match)) {
          return sample(form, step, text, match);
        }
      }
    }
    return null;
  }

  /** Reads a line that has an epoch and no step. Its step is the epoch's number. */
  static @Nullable Sample readEpoch(String text) {
    Matcher match = Fields.epochMatcher(text);
    if (!match.find() || followsSettingWord(text, match)) {
      return null;
    }
    Sample.Epoch epoch = Fields.epoch(match);
    Double loss = Fields.loss(text);
    // A line without a loss may be a heading, which is printed before the epoch's first step.
    Sample sample =
        Sample.of("epoch", Kind.EPOCHS, epoch.number(), epoch.last())
            .withCountText(match.group("count"))
            .withStarted(loss != null)
            .withEpoch(loss == null ? epoch : null)
            .withLoss(loss);
    return inContext(sample, text, match);
  }

  private static @Nullable Sample sample(Form form, long step, String text, Matcher match) {
    long total = Numbers.countOrZero(match.group("total"));
    Double loss = Fields.loss(text);
    Sample.Epoch epoch = form.isWithinEpoch() ? Fields.epoch(text) : null;
    Kind kind = loss == null && epoch == null ? Kind.UNNAMED : Kind.WITH_LOSS;
    Sample sample =
        Sample.of(form.name() + " " + (epoch == null ? total : ""), kind, step, total)
            .withStarted(step > 0 || loss != null)
            .withEpoch(epoch)
            .withLoss(loss);
    // The names of a round's metrics are those of the data sets, such as validation_0.
    return form.name().equals("round") ? sample : inContext(sample, text, match);
  }

  /** Judges a count by the rest of its line. With a loss, only the words before it matter. */
  private static @Nullable Sample inContext(Sample sample, String text, Matcher match) {
    String words =
        sample.loss() == null
            ? text
            : Fields.withoutEvaluationMetrics(text.substring(0, match.start()));
    if (sample.loss() == null
        && (Keywords.NO_PROGRESS.occurIn(words) || NESTED_SETTING.matcher(text).matches())) {
      return null;
    }
    boolean other = Keywords.EVALUATION.occurIn(words) || Keywords.PREPARATION.occurIn(words);
    return other ? sample.asOtherWork() : sample;
  }

  private static boolean followsSettingWord(String text, Matcher match) {
    return SETTING_BEFORE
        .matcher(text)
        .region(Math.max(0, match.start() - SETTING_WORD_LENGTH), match.start())
        .useTransparentBounds(true)
        .find();
  }
}
