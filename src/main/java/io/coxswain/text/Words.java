package io.coxswain.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Matching what people typed, and quoting what programs said. */
public final class Words {
  private static final Pattern BLANKS =
      Pattern.compile("(?:\\e\\[[0-9;]*+[A-Za-z]|[\\p{Cc}\\p{Cf}\\p{Z}])++");
  private static final int NAMES_SHOWN = 5;
  private static final String CUT = "...";

  private Words() {}

  /** The choice that a text names, in any letter case. */
  public static <T> Optional<T> match(String text, Collection<T> choices) {
    return choices.stream().filter(choice -> choice.toString().equalsIgnoreCase(text)).findFirst();
  }

  /** As {@link #match}, but fails with the remedy if there is none. */
  public static <T> T choose(String text, Collection<T> choices) {
    return match(text, choices)
        .orElseThrow(() -> new IllegalArgumentException("use " + anyOf(choices)));
  }

  /** Lists choices like {@code None, Running or All}. */
  public static String anyOf(Collection<?> choices) {
    List<String> names = choices.stream().map(Object::toString).toList();
    int last = names.size() - 1;
    return last < 1
        ? String.join("", names)
        : String.join(", ", names.subList(0, last)) + " or " + names.get(last);
  }

  /** The known name that a misspelt one was probably meant to be. */
  public static Optional<String> closest(String typed, Collection<String> known) {
    // The distance is at least the difference in length, and takes long to find for a long text.
    return known.stream()
        .filter(name -> Math.abs(typed.length() - name.length()) <= toleranceOf(name))
        .min(comparingInt(name -> distance(typed, name)))
        .filter(name -> distance(typed, name) <= toleranceOf(name));
  }

  private static int toleranceOf(String name) {
    return Math.max(2, name.length() / 3);
  }

  /** Counts like {@code 1 pod} and {@code 2 pods}. */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** The first few of some names, such as {@code a, b, c, d, e and 7 more}. */
  public static String firstFew(List<String> names) {
    String shown = String.join(", ", names.subList(0, Math.min(names.size(), NAMES_SHOWN)));
    return names.size() > NAMES_SHOWN
        ? shown + " and " + (names.size() - NAMES_SHOWN) + " more"
        : shown;
  }

  /** A user's value, fit to stand in a message. */
  public static String quote(Object value) {
    return '"' + head(value.toString(), 80) + '"';
  }

  /** The start of a text, as one printable line of at most so many bytes. */
  public static String head(String text, int bytes) {
    byte[] line = oneLine(text).getBytes(UTF_8);
    if (line.length <= bytes) {
      return new String(line, UTF_8);
    }
    int end = bytes - CUT.length();
    while (continuesCharacter(line[end])) {
      end--;
    }
    return new String(line, 0, end, UTF_8) + CUT;
  }

  /** The end of a text, as one printable line of at most so many bytes. */
  public static String tail(String text, int bytes) {
    byte[] line = oneLine(text).getBytes(UTF_8);
    if (line.length <= bytes) {
      return new String(line, UTF_8);
    }
    int start = line.length - bytes + CUT.length();
    while (continuesCharacter(line[start])) {
      start++;
    }
    return CUT + new String(line, start, line.length - start, UTF_8);
  }

  /** A text without line breaks or anything else that a terminal would act on. */
  public static String oneLine(String text) {
    return text.isEmpty() ? text : BLANKS.matcher(text).replaceAll(" ").strip();
  }

  private static boolean continuesCharacter(byte utf8) {
    return (utf8 & 0xC0) == 0x80;
  }

  /** Levenshtein's distance, ignoring letter case. */
  private static int distance(String one, String other) {
    int[] row = IntStream.rangeClosed(0, other.length()).toArray();
    for (int i = 0; i < one.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < other.length(); j++) {
        int substitution = diagonal + (one.regionMatches(true, i, other, j, 1) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(substitution, Math.min(row[j], row[j + 1]) + 1);
      }
    }
    return row[other.length()];
  }
}
