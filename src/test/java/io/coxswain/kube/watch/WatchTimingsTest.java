package io.coxswain.kube.watch;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.kube.client.ApiResponse;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Checks the default durations against the docs, since the integration tests shorten them. */
class WatchTimingsTest {
  private static final WatchTimings TIMINGS = WatchTimings.DEFAULT;

  @Test
  void aDeadWatchIsNoticedIn35SecondsAndAnOutageIsReportedAfter10() {
    assertThat(TIMINGS.idleTimeout()).hasSeconds(35);
    assertThat(TIMINGS.outageAfter()).hasSeconds(10);
  }

  @Test
  void theFirstRetryIsQuickAndThenTheDelayDoublesUpTo8Seconds() {
    assertThat(IntStream.of(1, 2, 3, 4, 5, 6, 1_000).mapToObj(TIMINGS::backoff))
        .map(Duration::toMillis)
        .containsExactly(100L, 1_000L, 2_000L, 4_000L, 8_000L, 8_000L, 8_000L);
  }

  @Test
  void aRefusalIsBelievedAfter7SecondsAndAMissingCrdAfter23() {
    assertThat(timeUntil(WatchHealth::isRefused, 403)).hasMillis(7_100);
    assertThat(timeUntil(WatchHealth::crdIsGone, 404)).hasMillis(23_100);
  }

  private static Duration timeUntil(Predicate<WatchHealth> condition, int code) {
    WatchHealth health = new WatchHealth("pods", TIMINGS);
    Duration elapsed = Duration.ZERO;
    Duration backoff = Duration.ZERO;
    while (!condition.test(health)) {
      elapsed = elapsed.plus(backoff);
      backoff = health.failed(ApiResponse.of(code, ""), false, false);
    }
    return elapsed;
  }
}
