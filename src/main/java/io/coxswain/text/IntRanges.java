package io.coxswain.text;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.BitSet;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable set of small whole numbers, written like {@code 1,42-44}. */
public final class IntRanges {
  public static final IntRanges NONE = new IntRanges(new BitSet(0));

  private static final Pattern RANGE =
      Pattern.compile("\\s*(\\d{1,9})\\s*(?:-\\s*(\\d{1,9})\\s*)?");

  private final BitSet members;

  private IntRanges(BitSet members) {
    this.members = members;
  }

  /**
   * Parses a list whose numbers all lie between {@code min} and {@code max}, inclusive.
   *
   * @throws IllegalArgumentException with a message that says what to write instead
   */
  public static IntRanges parse(String text, int min, int max) {
    if (text.isBlank()) {
      return NONE;
    }
    BitSet members = new BitSet();
    for (String part : text.split(",", -1)) {
      Matcher range = RANGE.matcher(part);
      int from = range.matches() ? Integer.parseInt(range.group(1)) : -1;
      int to = from < 0 || range.group(2) == null ? from : Integer.parseInt(range.group(2));
      if (from < min || to < from || to > max) {
        throw new IllegalArgumentException(
            "write numbers from %d to %d and ranges of them, such as 1,42-44".formatted(min, max));
      }
      members.set(from, to + 1);
    }
    return new IntRanges(members);
  }

  public boolean contains(int number) {
    return number >= 0 && members.get(number);
  }

  public boolean isEmpty() {
    return members.isEmpty();
  }

  /** One more than the highest member. */
  public int end() {
    return members.length();
  }

  public IntStream stream() {
    return members.stream();
  }

  public IntRanges with(int number, boolean member) {
    BitSet changed = (BitSet) members.clone();
    changed.set(number, member);
    return new IntRanges(changed);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IntRanges ranges && members.equals(ranges.members);
  }

  @Override
  public int hashCode() {
    return members.hashCode();
  }

  @JsonValue
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(",");
    int from = members.nextSetBit(0);
    while (from >= 0) {
      int to = members.nextClearBit(from) - 1;
      text.add(from == to ? Integer.toString(from) : from + "-" + to);
      from = members.nextSetBit(to + 1);
    }
    return text.toString();
  }
}
