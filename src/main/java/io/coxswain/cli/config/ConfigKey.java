package io.coxswain.cli.config;

import io.coxswain.text.Words;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * A configuration key. Its default and its description are in {@code conf/coxswain.yaml}.
 *
 * @param parser throws {@link IllegalArgumentException} with the remedy for a bad value
 */
public record ConfigKey<T>(String name, Function<String, T> parser) {
  static final String VARIABLE_PREFIX = "COXSWAIN_";

  String flag() {
    return "--" + name.replace('.', '-');
  }

  public String variable() {
    return VARIABLE_PREFIX + name.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
  }

  static Function<String, Integer> number(int least, int most) {
    return text -> {
      if (!text.matches("\\d{1,10}")
          || Long.parseLong(text) < least
          || Long.parseLong(text) > most) {
        throw new IllegalArgumentException(
            "write a whole number from %d to %d".formatted(least, most));
      }
      return Integer.parseInt(text);
    };
  }

  /** A value that a word such as {@code off} leaves out. */
  static <T> Function<String, Optional<T>> unless(String word, Function<String, T> parser) {
    return text -> {
      try {
        return text.equalsIgnoreCase(word) ? Optional.empty() : Optional.of(parser.apply(text));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(e.getMessage() + ", or " + word, e);
      }
    };
  }

  static Function<String, String> matching(String pattern, String remedy) {
    return text -> {
      if (!text.matches(pattern)) {
        throw new IllegalArgumentException(remedy);
      }
      return text;
    };
  }

  static <T> Function<String, T> oneOf(List<T> choices) {
    return text -> Words.choose(text, choices);
  }
}
