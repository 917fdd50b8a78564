package io.coxswain.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "0s, 0, 0s",
    "90s, 90, 1m30s",
    "10M, 600, 10m",
    "1h30m, 5400, 1h30m",
    "7d, 604800, 7d",
    "1d1h1m1s, 90061, 1d1h1m1s"
  })
  void readsAndWritesAsPeopleDo(String text, long seconds, String written) {
    assertThat(Durations.parse(text)).hasSeconds(seconds);
    assertThat(Durations.format(Durations.parse(text))).isEqualTo(written);
  }

  @ParameterizedTest
  @ValueSource(strings = {"never", "Never", "999999999d999999999h"})
  void neverRunsOut(String text) {
    assertThat(Durations.after(Instant.EPOCH, Durations.parse(text))).isEmpty();
    assertThat(Durations.format(Durations.parse(text))).isEqualTo("never");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "5", "-5s", "1.5h", "30m1h", "5ms", "1 h", "99999999999999999999s"})
  void anythingElseGetsTheRemedy(String text) {
    assertThatThrownBy(() -> Durations.parse(text)).hasMessageContaining("such as 90s");
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "2, 2", "5, 16", "6, 30", "64, 30", "2147483647, 30"})
  void aBackOffDoublesUpToItsLimit(int retry, int seconds) {
    assertThat(Durations.backOff(retry, Duration.ofSeconds(30))).hasSeconds(seconds);
  }
}
