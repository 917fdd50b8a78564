package io.coxswain.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here is bound or reached. */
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
    HttpOptions endpoint = HttpOptions.resolve(host, 0, false);

    assertThat(endpoint.needsToken()).isEqualTo(needsToken);
    assertThat(endpoint.answersTo("coxswain.example")).isEqualTo(needsToken);
    assertThat(endpoint.page(80)).isEqualTo(page);
    assertThat(HttpOptions.resolve(host, 0, true).needsToken()).isTrue();
  }
}
