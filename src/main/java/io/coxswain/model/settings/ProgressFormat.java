package io.coxswain.model.settings;

import io.coxswain.text.LogPattern;
import java.util.Set;

/** The value of {@code coxswain.io/progress}: how a job's steps are recognised in its logs. */
public sealed interface ProgressFormat {
  /** The job's steps are not followed. */
  record None() implements ProgressFormat {}

  /** The formats of the common training libraries. */
  record Auto() implements ProgressFormat {}

  /** A pattern with the group {@code step}, and perhaps {@code total} and {@code loss}. */
  record Custom(LogPattern pattern) implements ProgressFormat {}

  default boolean isEnabled() {
    return !(this instanceof None);
  }

  /**
   * Reads the setting's value.
   *
   * @throws IllegalArgumentException with a message that says what to write instead
   */
  static ProgressFormat parse(String text) {
    if (text.isEmpty() || text.equalsIgnoreCase("none")) {
      return new None();
    }
    if (text.equalsIgnoreCase("auto")) {
      return new Auto();
    }
    LogPattern pattern = LogPattern.parse(text);
    if (!pattern.groupNames().contains("step")) {
      throw new IllegalArgumentException(
          "write none, auto, or a pattern with a group named step, such as iter (?P<step>\\d+)");
    }
    if (!Set.of("step", "total", "loss").containsAll(pattern.groupNames())) {
      throw new IllegalArgumentException("name only the groups step, total and loss");
    }
    return new Custom(pattern);
  }
}
