package io.coxswain.testing;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Generates repeatable random input for fuzz tests. {@code -Dfuzz.seed} sets the first seed, and
 * {@code -Dfuzz.scale} multiplies the number of cases.
 */
public final class Fuzz {
  private Fuzz() {}

  /** Runs a case {@code count} times, each time with a new seed. A failure reports its seed. */
  public static void times(int count, Consumer<Random> oneCase) {
    long first = Long.getLong("fuzz.seed", 0);
    for (long seed = first; seed < first + count * Long.getLong("fuzz.scale", 1); seed++) {
      try {
        oneCase.accept(new Random(new SplittableRandom(seed).nextLong()));
      } catch (AssertionError | RuntimeException | StackOverflowError e) {
        throw new AssertionError("Failed; repeat it with -Dfuzz.seed=" + seed, e);
      }
    }
  }

  public static <T> T oneOf(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Joins up to {@code maxPieces} randomly chosen pieces. */
  public static String text(Random random, int maxPieces, List<String> pieces) {
    return Stream.generate(() -> oneOf(random, pieces))
        .limit(random.nextInt(maxPieces + 1))
        .collect(Collectors.joining());
  }

  /** Replaces one to three short ranges of the text with randomly chosen pieces. */
  public static String damage(Random random, String text, List<String> pieces) {
    StringBuilder damaged = new StringBuilder(text);
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(damaged.length() + 1);
      damaged.replace(at, at + random.nextInt(4), text(random, 2, pieces));
    }
    return damaged.toString();
  }
}
