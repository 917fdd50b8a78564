package io.coxswain.progress;

import io.coxswain.progress.Sample.Epoch;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the loss and the epoch, which look much the same in every format. */
final class Fields {
  /** What may stand between a name and its value, in prose, in JSON or in a Python dict. */
  static final String SEPARATOR = "[\"']?+\\s{0,4}+[:=#]?+\\s{0,16}+[\"'\\[]?+\\s{0,16}+";

  /** Keeps a name from matching the end of a longer name, an option or a path. */
  static final String NAME_START = "(?<![\\w/.-])(?:train(?:ing|er)?[_/])?";

  /** Keeps a count from matching the start of a date, a time, a fraction or a name. */
  static final String COUNT_END = "(?![\\w%]|[-./:]\\w)";

  /** The end of a count, as in 3/10 or 3 of 10. */
  static final String TOTAL =
      "(?:\\]?+\\s{0,4}+(?:/|of\\b)\\s{0,16}+\\[?+(?:(?<total>" + Numbers.COUNT + ")|\\?|none))?+";

  private static final Pattern LOSS =
      pattern(
          "(?<![a-z])(?<evaluation>(?:val|valid|validation|eval|test|best)[_/ -](?:[a-z]{1,12}_)?)?"
              + ("loss" + SEPARATOR + "(?:tensor\\()?(?<value>" + Numbers.DECIMAL + ")"));

  private static final Pattern EPOCH =
      pattern(
          (NAME_START + "epoch" + SEPARATOR + "(?<count>(?<number>\\d{1,9}+)(?:\\.\\d{1,20}+)?+)")
              + (TOTAL + COUNT_END));

  private static final Pattern EVALUATION_METRIC =
      pattern("(?<![a-z])(?:val|valid|eval|test)[_/ ][a-z_]{1,30}+" + SEPARATOR + "\\d++\\.\\d");

  private Fields() {}

  static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }

  /** The first loss in the text that is not that of an evaluation. */
  static @Nullable Double loss(String text) {
    for (Matcher match = LOSS.matcher(text); match.find(); ) {
      if (match.group("evaluation") == null) {
        return Numbers.decimal(match.group("value"));
      }
    }
    return null;
  }

  /** A training bar may show the last validation's results, which must not make it that bar. */
  static String withoutEvaluationMetrics(String text) {
    return EVALUATION_METRIC.matcher(text).replaceAll(" ");
  }

  /** Finds an epoch. The group {@code count} has it as printed, with any fraction. */
  static Matcher epochMatcher(String text) {
    return EPOCH.matcher(text);
  }

  static @Nullable Epoch epoch(String text) {
    Matcher match = epochMatcher(text);
    return match.find() ? epoch(match) : null;
  }

  static Epoch epoch(Matcher match) {
    long last = Numbers.countOrZero(match.group("total"));
    return new Epoch(
        Integer.parseInt(match.group("number")), last > Integer.MAX_VALUE ? 0 : (int) last);
  }
}
