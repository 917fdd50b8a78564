package io.coxswain.text;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Kubernetes label selector, such as {@code team=ml,stage in (train, eval),!debug}. A set of
 * labels matches if it meets every requirement.
 */
public record LabelSelector(List<Requirement> requirements) {
  public static final LabelSelector EVERYTHING = new LabelSelector(List.of());

  private static final int MAX_LENGTH = 1_024;
  private static final String WORD = "[A-Za-z0-9](?:[-\\w.]{0,61}[A-Za-z0-9])?";
  private static final String KEY = "(?:[a-z0-9](?:[-a-z0-9.]{0,251}[a-z0-9])?/)?" + WORD;
  private static final Pattern KEY_FORM = Pattern.compile(KEY);
  private static final Pattern VALUE_FORM = Pattern.compile("(?:" + WORD + ")?");
  private static final Pattern EXISTENCE = Pattern.compile("(!?)\\s*(" + KEY + ")");
  private static final Pattern EQUALITY = Pattern.compile("(" + KEY + ")\\s*(==|!=|=)([^,]*)");
  private static final Pattern MEMBERSHIP =
      Pattern.compile("(" + KEY + ")\\s+(in|notin)\\s*\\(([^()]*)\\)");

  /** Matches a comma between two requirements, and not one inside a list of values. */
  private static final Pattern SEPARATOR = Pattern.compile(",(?![^()]*\\))");

  /** An equality is a membership of one value. A missing label meets {@link #NOT_IN}. */
  public enum Operator {
    IN,
    NOT_IN,
    EXISTS,
    DOES_NOT_EXIST
  }

  /**
   * A condition on one label.
   *
   * @param values empty if the operator only tests whether the label exists
   */
  public record Requirement(String key, Operator operator, List<String> values) {
    boolean isMetBy(Map<String, String> labels) {
      String value = labels.get(key);
      return switch (operator) {
        case IN -> value != null && values.contains(value);
        case NOT_IN -> value == null || !values.contains(value);
        case EXISTS -> value != null;
        case DOES_NOT_EXIST -> value == null;
      };
    }
  }

  /**
   * Reads a selector. Blank text selects everything.
   *
   * @throws IllegalArgumentException with the remedy as its message
   */
  public static LabelSelector parse(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("use at most " + MAX_LENGTH + " characters");
    }
    return text.isBlank()
        ? EVERYTHING
        : new LabelSelector(
            Arrays.stream(SEPARATOR.split(text, -1))
                .map(part -> requirement(part.strip()))
                .toList());
  }

  /** Whether a text can be the key of a label. */
  public static boolean isKey(String text) {
    return KEY_FORM.matcher(text).matches();
  }

  public boolean matches(Map<String, String> labels) {
    return requirements.stream().allMatch(requirement -> requirement.isMetBy(labels));
  }

  private static Requirement requirement(String text) {
    Matcher existence = EXISTENCE.matcher(text);
    if (existence.matches()) {
      Operator operator = existence.group(1).isEmpty() ? Operator.EXISTS : Operator.DOES_NOT_EXIST;
      return new Requirement(existence.group(2), operator, List.of());
    }
    Matcher parts =
        Stream.of(EQUALITY, MEMBERSHIP)
            .map(form -> form.matcher(text))
            .filter(Matcher::matches)
            .findFirst()
            .orElseThrow(LabelSelector::malformed);
    List<String> values = Arrays.stream(parts.group(3).split(",", -1)).map(String::strip).toList();
    if (!values.stream().allMatch(VALUE_FORM.asMatchPredicate())) {
      throw malformed();
    }
    boolean negated = parts.group(2).equals("!=") || parts.group(2).equals("notin");
    return new Requirement(parts.group(1), negated ? Operator.NOT_IN : Operator.IN, values);
  }

  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException(
        "write a label selector as for kubectl -l, such as team=ml or team in (ml, speech)");
  }
}
