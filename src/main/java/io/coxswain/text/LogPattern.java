package io.coxswain.text;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A user's regular expression for the lines of a log. RE2 matches in a time that is linear in the
 * text and in the size of the compiled pattern, so limiting that size bounds the cost of a match.
 */
public final class LogPattern {
  private static final int MAX_LENGTH = 1000;
  private static final int MAX_PROGRAM_SIZE = 1000;

  /**
   * The compiler expands counted repetitions before the size can be checked, and a few nested ones
   * would fill the heap. So a pattern whose expansion may pass this is not compiled.
   */
  private static final long MAX_EXPANSION = 100_000;

  private static final String TOO_LARGE =
      "the pattern is too large; use fewer alternatives, and * or + in place of large counts";

  /** An escape, a character class, a counted repetition, flags, or any other character. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\\\\Q.*?(?:\\\\E|$)|\\\\.|\\[\\^?\\]?(?:\\[:\\^?\\w+:\\]|\\\\.|[^\\]])*\\]"
              + "|\\{(\\d{1,4})(?:,(\\d{0,4}))?\\}|\\(\\?[-imsU]*\\)|.");

  /** A count after one of these tokens still repeats the operand before it. */
  private static final Pattern NO_OPERAND = Pattern.compile("[*+?]|\\(\\?[-imsU]*\\)|\\\\Q\\\\E");

  private final Pattern pattern;

  private LogPattern(Pattern pattern) {
    this.pattern = pattern;
  }

  /**
   * Compiles a pattern in RE2's syntax.
   *
   * @throws IllegalArgumentException if it is malformed or too large
   */
  public static LogPattern parse(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("write at most " + MAX_LENGTH + " characters");
    }
    checkExpansion(text);
    try {
      Pattern pattern = Pattern.compile(text);
      if (pattern.programSize() > MAX_PROGRAM_SIZE) {
        throw new IllegalArgumentException(TOO_LARGE);
      }
      return new LogPattern(pattern);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "write a regular expression in RE2's syntax, which has no look-around and no"
              + " back-references (%s: %s)"
                  .formatted(e.getDescription(), MessageText.quote(e.getPattern())),
          e);
    }
  }

  public Set<String> groupNames() {
    return pattern.namedGroups().keySet();
  }

  /** Whether the pattern matches anywhere in one line. */
  public boolean isFoundIn(String line) {
    return pattern.matcher(line).find();
  }

  /** The named groups that took part in the first match, or nothing if the line has no match. */
  public Map<String, String> groupsIn(String line) {
    Matcher match = pattern.matcher(line);
    Map<String, String> groups = new HashMap<>();
    if (match.find()) {
      for (String name : pattern.namedGroups().keySet()) {
        String text = match.group(name);
        if (text != null) {
          groups.put(name, text);
        }
      }
    }
    return groups;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LogPattern that && pattern.equals(that.pattern);
  }

  @Override
  public int hashCode() {
    return pattern.hashCode();
  }

  /** Counts the pattern's tokens as they would be with every counted repetition written out. */
  private static void checkExpansion(String text) {
    Deque<Long> groupStarts = new ArrayDeque<>();
    long size = 0;
    long lastOperand = 0;
    for (Matcher token = TOKEN.matcher(text); token.find(); ) {
      if (token.group(1) != null) {
        long copies = Math.max(1, Math.max(count(token.group(1)), count(token.group(2))));
        size += lastOperand * (copies - 1);
        lastOperand *= copies;
      } else if (token.group().equals("(")) {
        groupStarts.push(size++);
      } else if (token.group().equals(")") && !groupStarts.isEmpty()) {
        lastOperand = size - groupStarts.pop();
      } else if (!NO_OPERAND.matches(token.group())) {
        size++;
        lastOperand = 1;
      }
      if (size > MAX_EXPANSION) {
        throw new IllegalArgumentException(TOO_LARGE);
      }
    }
  }

  private static long count(@Nullable String digits) {
    return digits == null || digits.isEmpty() ? 0 : Long.parseLong(digits);
  }
}
