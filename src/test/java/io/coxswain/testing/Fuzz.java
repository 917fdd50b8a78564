package io.coxswain.testing;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded random input. {@code -Dfuzz.seed} picks other cases, and {@code -Dfuzz.scale} more. */
public final class Fuzz {
  private Fuzz() {}

  /** Runs a case so many times, each with a seed of its own that a failure names. */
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

  /** Up to so many pieces in a row. */
  public static String text(Random random, int most, List<String> pieces) {
    return Stream.generate(() -> oneOf(random, pieces))
        .limit(random.nextInt(most + 1))
        .collect(Collectors.joining());
  }

  /** A text in which a few short stretches have given way to pieces. */
  public static String damage(Random random, String text, List<String> pieces) {
    StringBuilder damaged = new StringBuilder(text);
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(damaged.length() + 1);
      damaged.replace(at, at + random.nextInt(4), text(random, 2, pieces));
    }
    return damaged.toString();
  }
}
