package io.coxswain.cli.config;

import io.coxswain.text.Choices;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * A configuration key and the parser of its value. Its default and its description are in {@code
 * conf/coxswain.yaml}.
 *
 * @param parser throws {@link IllegalArgumentException} for a bad value, with a message that says
 *     what to write instead
 */
public record ConfigKey<T>(String name, Function<String, T> parser) {
  static final String VARIABLE_PREFIX = "COXSWAIN_";

  String flag() {
    return "--" + name.replace('.', '-');
  }

  public String variable() {
    return VARIABLE_PREFIX + name.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
  }

  static Function<String, Integer> number(int min, int max) {
    return text -> {
      if (!text.matches("\\d{1,10}") || Long.parseLong(text) < min || Long.parseLong(text) > max) {
        throw new IllegalArgumentException(
            "write a whole number from %d to %d".formatted(min, max));
      }
      return Integer.parseInt(text);
    };
  }

  /** Returns a parser for an optional value, which a word such as {@code off} leaves empty. */
  static <T> Function<String, Optional<T>> optional(String word, Function<String, T> parser) {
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
    return text -> Choices.choose(text, choices);
  }
}
