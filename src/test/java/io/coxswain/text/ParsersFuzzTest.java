package io.coxswain.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.testing.Fuzz;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Checks on random text that each parser either refuses it with a remedy, or agrees with a simpler
 * reference implementation.
 */
class ParsersFuzzTest {
  private static final List<String> NUMBERS =
      List.of(
          "0", "1", "7", "42", "255", "256", "007", "999999999", "9".repeat(12), "9".repeat(30));
  private static final List<String> NOISE =
      List.of(" ", "\t", "\n", "\u00a0", "-", "+", ".", ",", "٣", "１", "ſ", "\0", "😀", "_", "e");

  @Test
  void aDurationIsTheSumOfItsPartsOrIsRefused() {
    Map<String, Long> units = Map.of("d", 86_400L, "h", 3_600L, "m", 60L, "s", 1L);
    AtomicInteger accepted = new AtomicInteger();
    Fuzz.times(
        20_000,
        random -> {
          String text = numbersWith(random, List.of("d", "h", "m", "s", "H", "S", "ms", "never"));
          Duration parsed = orNull(() -> Durations.parse(text), "write a duration");
          if (parsed == null || text.equals("never")) {
            return;
          }
          accepted.incrementAndGet();
          long seconds = 0;
          for (String part : text.toLowerCase(Locale.ROOT).split("(?<=[a-z])", 0)) {
            int last = part.length() - 1;
            seconds += Long.parseLong(part.substring(0, last)) * units.get(part.substring(last));
          }
          assertThat(parsed.toSeconds())
              .as(text)
              .isEqualTo(Math.min(seconds, Durations.NEVER.toSeconds()));
          assertThat(Durations.parse(Durations.format(parsed))).isEqualTo(parsed);
          assertThat(Instant.EPOCH.plus(parsed).toEpochMilli()).isNotNegative();
        });
    assertThat(accepted.get()).isGreaterThan(1_000);
  }

  @Test
  void aCodeListHoldsWhatItNamesOrIsRefused() {
    AtomicInteger accepted = new AtomicInteger();
    Fuzz.times(
        20_000,
        random -> {
          String text =
              numbersWith(random, List.of(",", ", ", "-", " - ")) + Fuzz.oneOf(random, NUMBERS);
          IntRanges parsed =
              orNull(() -> IntRanges.parse(text, 1, 255), "write numbers from 1 to 255");
          if (parsed == null) {
            return;
          }
          accepted.incrementAndGet();
          Set<Integer> named = new TreeSet<>();
          for (String part : text.split(",", -1)) {
            String[] ends = part.split("-", -1);
            IntStream.rangeClosed(
                    Integer.parseInt(ends[0].strip()),
                    Integer.parseInt(ends[ends.length - 1].strip()))
                .forEach(named::add);
          }
          assertThat(parsed.stream())
              .as(text)
              .containsExactlyElementsOf(named)
              .allMatch(code -> code >= 1 && code <= 255);
          assertThat(IntRanges.parse(parsed.toString(), 1, 255)).isEqualTo(parsed);
        });
    assertThat(accepted.get()).isGreaterThan(1_000);
  }

  @Test
  void aQuantityIsItsNumberTimesItsUnit() {
    Map<String, BigDecimal> units = new TreeMap<>();
    for (int power = 1; power <= 6; power++) {
      units.put("KMGTPE".charAt(power - 1) + "i", BigDecimal.valueOf(1024).pow(power));
      units.put("" + "kMGTPE".charAt(power - 1), BigDecimal.TEN.pow(3 * power));
    }
    Map.of("", "1", "m", "1e-3", "u", "1e-6", "n", "1e-9", "e3", "1e3", "E+2", "100", "e-2", ".01")
        .forEach((unit, factor) -> units.put(unit, new BigDecimal(factor)));
    Fuzz.times(
        5_000,
        random -> {
          String number =
              Fuzz.oneOf(random, List.of("%d", "+%d", "%d.", ".%d", "0%d.25", "12345678901234%d"))
                  .formatted(random.nextInt(100_000));
          String unit = Fuzz.oneOf(random, List.copyOf(units.keySet()));

          assertThat(Quantities.parse(Json.MAPPER.stringNode(number + unit)))
              .as(number + unit)
              .isEqualByComparingTo(new BigDecimal(number).multiply(units.get(unit)));
        });
  }

  @Test
  void noTextBreaksAQuantityAndWritingOneNeverLowersIt() {
    Fuzz.times(
        20_000,
        random -> {
          String text =
              numbersWith(random, List.of(".", "m", "Ki", "Ei", "E", "e", "e-", "K", "n"));
          BigDecimal amount = Quantities.parse(Json.MAPPER.stringNode(text));

          assertThat(amount).as(text).isNotNegative();
          JsonNode written = Json.MAPPER.stringNode(Quantities.format(amount));
          if (amount.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) <= 0) {
            assertThat(Quantities.parse(written))
                .as(text)
                .isBetween(amount, amount.add(new BigDecimal("0.001")));
          }
        });
  }

  /** Generates numbers with a word after each. Half of the results are then corrupted. */
  private static String numbersWith(Random random, List<String> words) {
    StringBuilder text = new StringBuilder();
    for (int parts = random.nextInt(4); parts > 0; parts--) {
      text.append(Fuzz.oneOf(random, NUMBERS)).append(Fuzz.oneOf(random, words));
    }
    return random.nextBoolean() ? text.toString() : Fuzz.damage(random, text.toString(), NOISE);
  }

  private static <T> T orNull(Supplier<T> parse, String remedy) {
    try {
      return parse.get();
    } catch (IllegalArgumentException e) {
      assertThat(e).hasMessageStartingWith(remedy);
      return null;
    }
  }
}
