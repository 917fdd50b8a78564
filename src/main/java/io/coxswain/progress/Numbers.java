package io.coxswain.progress;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numbers in a log. Text that is no number, or one that is too large, gives null. */
final class Numbers {
  /** A whole number, perhaps with separators between its thousands. */
  static final String COUNT = "(?:\\d{1,3}+(?:[,_]\\d{3}(?!\\d)){1,6}+|\\d{1,30}+(?!\\d))";

  static final String DECIMAL =
      "[-+]?+(?:nan\\b|inf(?:inity)?+\\b"
          + "|(?:\\d{1,40}+(?:\\.\\d{0,40}+)?+|\\.\\d{1,40}+)(?:e[-+]?\\d{1,3}+)?+)";

  private static final String SCALES = "kMGTPE";
  private static final Pattern WHOLE = Pattern.compile(COUNT);
  private static final Pattern REAL = Pattern.compile(DECIMAL);
  private static final Pattern SCALED =
      Pattern.compile("(\\d{1,19}+(?:\\.\\d{1,20}+)?)([kMGTPE])?");

  private Numbers() {}

  static @Nullable Long count(@Nullable String text) {
    if (text == null || !WHOLE.matcher(text.strip()).matches()) {
      return null;
    }
    return wholePart(new BigDecimal(text.strip().replace(",", "").replace("_", "")));
  }

  static long countOrZero(@Nullable String text) {
    Long count = count(text);
    return count == null ? 0 : count;
  }

  /** Reads a count as tqdm prints it, such as 12.5k. */
  static @Nullable Long scaledCount(@Nullable String text) {
    Matcher match = SCALED.matcher(text == null ? "" : text);
    if (!match.matches()) {
      return null;
    }
    int digits = match.group(2) == null ? 0 : 3 * (SCALES.indexOf(match.group(2)) + 1);
    return wholePart(new BigDecimal(match.group(1)).movePointRight(digits));
  }

  static @Nullable Double decimal(@Nullable String text) {
    String number = text == null ? "" : text.strip().toLowerCase(Locale.ROOT);
    if (!REAL.matcher(number).matches()) {
      return null;
    }
    if (number.endsWith("nan")) {
      return Double.NaN;
    }
    return number.contains("inf") ? Double.POSITIVE_INFINITY : Double.parseDouble(number);
  }

  private static @Nullable Long wholePart(BigDecimal number) {
    return number.toBigInteger().bitLength() < Long.SIZE ? number.longValue() : null;
  }
}
