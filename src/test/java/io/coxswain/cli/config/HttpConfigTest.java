package io.coxswain.cli.config;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.http.HttpOptions;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the configuration keys of the HTTP server, without opening a socket. */
class HttpConfigTest {
  @Test
  void noProxyIsAssumedUnlessConfigured() {
    assertThat(endpoint("HOST=0.0.0.0 PORT=8080").behindProxy()).isFalse();
    assertThat(endpoint("HOST=0.0.0.0 PORT=8080 BEHIND_PROXY=true").behindProxy()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          HOST=0.0.0.0                      | localhost 127.0.0.1 ::1
          HOST=192.0.2.1                    | localhost 127.0.0.1 ::1 192.0.2.1
          HOST=:: TLS_NAMES=*.a.b,2001:db8::1 | *.a.b 2001:db8::1 localhost 127.0.0.1 ::1
          """)
  void aGeneratedCertificateCoversTheHostAndTheGivenNames(String keys, String names) {
    assertThat(endpoint("TLS_PORT=0 " + keys).https().orElseThrow().names())
        .containsExactly(names.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TLS_PORT=0 TLS_DIR=/a TLS_SECRET=a/b | only one of
          TLS_DIR=/a PORT=8080                 | set http.tls-port
          TLS_PORT=8080 PORT=8080              | must differ
          TLS_NAMES=a,,b                       | write host names
          TLS_NAMES=https://a                  | write host names
          """)
  void contradictoryOrInvalidKeysAreRefused(String keys, String remedy) {
    assertThatThrownBy(() -> endpoint(keys)).hasMessageContaining(remedy);
  }

  private static HttpOptions endpoint(String keys) {
    Map<String, String> variables =
        Arrays.stream(keys.split(" "))
            .map(pair -> pair.split("=", 2))
            .collect(toMap(pair -> "COXSWAIN_HTTP_" + pair[0], pair -> pair[1]));
    return HttpConfig.endpoint(Configuration.of(null, variables, Map.of()));
  }
}
