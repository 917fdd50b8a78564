package io.coxswain.text;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses and formats durations as users write them: {@code 90s}, {@code 1h30m}, {@code 7d} or
 * {@code never}.
 */
public final class Durations {

  /** Stands for no limit. It is longer than any job, yet adding it to a time cannot overflow. */
  public static final Duration NEVER = Duration.ofDays(365_000);

  private static final Pattern FORM =
      Pattern.compile(
          "(?:(\\d{1,9})d)?(?:(\\d{1,9})h)?(?:(\\d{1,9})m)?(?:(\\d{1,12})s)?",
          Pattern.CASE_INSENSITIVE);
  private static final String UNITS = "dhms";
  private static final long[] SECONDS = {86_400, 3_600, 60, 1};

  private Durations() {}

  public static Duration parse(String text) {
    if (text.equalsIgnoreCase("never")) {
      return NEVER;
    }
    Matcher parts = FORM.matcher(text);
    if (text.isEmpty() || !parts.matches()) {
      throw new IllegalArgumentException(
          "write a duration such as 90s, 10m, 1h30m or 7d, or never");
    }
    long seconds = 0;
    for (int unit = 0; unit < SECONDS.length; unit++) {
      String count = parts.group(unit + 1);
      seconds += count == null ? 0 : Long.parseLong(count) * SECONDS[unit];
    }
    return ofSeconds(seconds);
  }

  public static String format(Duration duration) {
    if (duration.equals(NEVER)) {
      return "never";
    }
    StringBuilder text = new StringBuilder();
    long rest = duration.toSeconds();
    for (int unit = 0; unit < SECONDS.length; unit++) {
      if (rest >= SECONDS[unit]) {
        text.append(rest / SECONDS[unit]).append(UNITS.charAt(unit));
        rest %= SECONDS[unit];
      }
    }
    return text.isEmpty() ? "0s" : text.toString();
  }

  public static Duration ofSeconds(long seconds) {
    return min(Duration.ofSeconds(seconds), NEVER);
  }

  /** When a timeout expires, or empty if it is {@link #NEVER}. */
  public static Optional<Instant> after(Instant start, Duration timeout) {
    return timeout.equals(NEVER) ? Optional.empty() : Optional.of(start.plus(timeout));
  }

  /** The delay before a retry: 1 s for the first, and then doubling up to {@code max}. */
  public static Duration backOff(int retry, Duration max) {
    return min(Duration.ofSeconds(1L << Math.min(Math.max(retry - 1, 0), 30)), max);
  }

  public static Duration min(Duration one, Duration other) {
    return one.compareTo(other) <= 0 ? one : other;
  }

  public static Duration max(Duration one, Duration other) {
    return one.compareTo(other) >= 0 ? one : other;
  }
}
