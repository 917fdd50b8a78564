package io.coxswain.text;

import static java.util.Comparator.comparingInt;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Matches what a user typed against the known choices, and suggests one for a misspelling. */
public final class Choices {
  private Choices() {}

  /** The choice that a text names, in any letter case. */
  public static <T> Optional<T> match(String text, Collection<T> choices) {
    return choices.stream().filter(choice -> choice.toString().equalsIgnoreCase(text)).findFirst();
  }

  /**
   * Returns the choice that a text names, in any letter case.
   *
   * @throws IllegalArgumentException if it names none; the message lists the choices
   */
  public static <T> T choose(String text, Collection<T> choices) {
    return match(text, choices)
        .orElseThrow(() -> new IllegalArgumentException("use " + anyOf(choices)));
  }

  /** Lists choices for a message, such as {@code None, Running or All}. */
  public static String anyOf(Collection<?> choices) {
    List<String> names = choices.stream().map(Object::toString).toList();
    int last = names.size() - 1;
    return last < 1
        ? String.join("", names)
        : String.join(", ", names.subList(0, last)) + " or " + names.get(last);
  }

  /** The known name that a misspelt one was probably meant to be. */
  public static Optional<String> closest(String typed, Collection<String> known) {
    // The distance is slow to compute for a long text. It is at least the difference in length,
    // so that is checked first.
    return known.stream()
        .filter(name -> Math.abs(typed.length() - name.length()) <= toleranceOf(name))
        .min(comparingInt(name -> distance(typed, name)))
        .filter(name -> distance(typed, name) <= toleranceOf(name));
  }

  private static int toleranceOf(String name) {
    return Math.max(2, name.length() / 3);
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
