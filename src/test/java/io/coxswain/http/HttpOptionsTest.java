package io.coxswain.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These tests only resolve addresses. They neither bind nor connect to them. */
class HttpOptionsTest {
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, false, http://127.0.0.1:80/",
    "localhost, false, http://localhost:80/",
    "::1, false, http://[::1]:80/",
    "0.0.0.0, true, http://localhost:80/",
    "::, true, http://localhost:80/",
    "192.0.2.1, true, http://192.0.2.1:80/"
  })
  void onlyLoopbackNeedsNoToken(String host, boolean needsToken, URI page) {
    HttpOptions options = HttpOptions.resolve(host, 0, false);

    assertThat(options.needsToken()).isEqualTo(needsToken);
    assertThat(options.acceptsHostHeader("coxswain.example")).isEqualTo(needsToken);
    assertThat(options.pageUrl(80)).isEqualTo(page);
    assertThat(HttpOptions.resolve(host, 0, true).needsToken()).isTrue();
  }

  @Test
  void theDefaultTimingsAreTheDocumentedOnes() {
    assertThat(HttpTimings.DEFAULT.reviewCacheTtl()).isEqualTo(Duration.ofSeconds(10));
    assertThat(HttpTimings.DEFAULT.certificateReloadInterval()).isEqualTo(Duration.ofSeconds(5));
    assertThat(HttpTimings.DEFAULT.heartbeatInterval()).isEqualTo(Duration.ofSeconds(10));
    assertThat(HttpTimings.DEFAULT.streamWriteTimeout()).isEqualTo(Duration.ofSeconds(10));
  }
}
