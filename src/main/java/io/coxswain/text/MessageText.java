package io.coxswain.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Fits values into messages: it quotes, counts, shortens, and removes what a terminal would act on.
 */
public final class MessageText {
  private static final Pattern BLANKS =
      Pattern.compile("(?:\\e\\[[0-9;]*+[A-Za-z]|[\\p{Cc}\\p{Cf}\\p{Z}])++");
  private static final List<String> ORDINALS =
      List.of("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth");
  private static final int MAX_NAMES = 5;
  private static final String ELLIPSIS = "...";

  private MessageText() {}

  /** Formats a count, such as {@code 1 pod} or {@code 2 pods}. */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** Formats a positive ordinal, such as {@code third} or {@code 21st}. */
  public static String ordinal(int number) {
    if (number <= ORDINALS.size()) {
      return ORDINALS.get(number - 1);
    }
    int lastDigit = number / 10 % 10 == 1 ? 0 : number % 10;
    return number
        + (lastDigit >= 1 && lastDigit <= 3 ? List.of("st", "nd", "rd").get(lastDigit - 1) : "th");
  }

  /** Lists at most five names, such as {@code a, b, c, d, e and 7 more}. */
  public static String firstFew(List<String> names) {
    String shown = String.join(", ", names.subList(0, Math.min(names.size(), MAX_NAMES)));
    return names.size() > MAX_NAMES
        ? shown + " and " + (names.size() - MAX_NAMES) + " more"
        : shown;
  }

  /** Quotes a user's value as one printable line of at most 80 bytes. */
  public static String quote(Object value) {
    return '"' + head(value.toString(), 80) + '"';
  }

  /** The start of a text, as one printable line of at most {@code maxBytes} bytes of UTF-8. */
  public static String head(String text, int maxBytes) {
    byte[] line = oneLine(text).getBytes(UTF_8);
    if (line.length <= maxBytes) {
      return new String(line, UTF_8);
    }
    int end = maxBytes - ELLIPSIS.length();
    while (continuesCharacter(line[end])) {
      end--;
    }
    return new String(line, 0, end, UTF_8) + ELLIPSIS;
  }

  /** The end of a text, as one printable line of at most {@code maxBytes} bytes of UTF-8. */
  public static String tail(String text, int maxBytes) {
    byte[] line = oneLine(text).getBytes(UTF_8);
    if (line.length <= maxBytes) {
      return new String(line, UTF_8);
    }
    int start = line.length - maxBytes + ELLIPSIS.length();
    while (continuesCharacter(line[start])) {
      start++;
    }
    return ELLIPSIS + new String(line, start, line.length - start, UTF_8);
  }

  /** Replaces each run of blanks, line breaks and terminal control sequences with one space. */
  public static String oneLine(String text) {
    return text.isEmpty() ? text : BLANKS.matcher(text).replaceAll(" ").strip();
  }

  private static boolean continuesCharacter(byte utf8) {
    return (utf8 & 0xC0) == 0x80;
  }
}
