package io.coxswain.local.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RestartBackOffTest {
  @Test
  void delaysDoubleUpToFiveMinutesAndALongRunClearsThem() {
    RestartBackOff backOff = new RestartBackOff();

    Stream<Long> delays =
        Stream.of(1, 1, 1, 1, 1, 1, 1, 1, 600, 1)
            .map(seconds -> backOff.after(Duration.ofSeconds(seconds)).toSeconds());

    assertThat(delays).containsExactly(0L, 10L, 20L, 40L, 80L, 160L, 300L, 300L, 0L, 10L);
  }
}
