package io.coxswain.cli.config;

import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * Checks the syntax of a label selector. The API server evaluates it, but would refuse a bad one
 * only after the start, and without naming the key that holds it.
 */
final class LabelSelectorSyntax {
  private static final int MAX_LENGTH = 1_024;
  private static final String WORD = "[A-Za-z0-9](?:[-\\w.]{0,61}[A-Za-z0-9])?";
  private static final String KEY = "(?:" + ConfigKeys.DNS_NAME + "/)?" + WORD;
  private static final String EQUALITY = " *(?:==|!=|=) *(?:" + WORD + ")?";
  private static final String MEMBERSHIP =
      " +(?:in|notin) *\\( *" + WORD + "(?: *, *" + WORD + ")* *\\)";
  private static final Pattern REQUIREMENT =
      Pattern.compile("! *" + KEY + "|" + KEY + "(?:" + EQUALITY + "|" + MEMBERSHIP + ")?");

  /** Matches a comma between two requirements, and not one inside a list of values. */
  private static final Pattern SEPARATOR = Pattern.compile(",(?![^()]*\\))");

  private LabelSelectorSyntax() {}

  /** Returns the text, if it is empty or a selector. */
  static String check(String text) {
    boolean valid =
        text.length() <= MAX_LENGTH
            && Arrays.stream(SEPARATOR.split(text, -1))
                .map(String::strip)
                .allMatch(REQUIREMENT.asMatchPredicate());
    if (!valid && !text.isEmpty()) {
      throw new IllegalArgumentException(
          "write a label selector as for kubectl -l, such as team=ml or team in (ml, speech)");
    }
    return text;
  }
}
