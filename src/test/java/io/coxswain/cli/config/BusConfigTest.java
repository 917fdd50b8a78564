package io.coxswain.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.bus.hazelcast.ClusterOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the configuration keys of the event bus and the bridge. */
class BusConfigTest {
  @Test
  void bothAreOffUnlessAskedFor() {
    assertThat(BusConfig.cluster(config(""))).isEmpty();
    assertThat(BusConfig.bridge(config(""))).isEmpty();
  }

  @Test
  void everyMemberGetsAPort() {
    ClusterOptions options =
        BusConfig.cluster(config("CLUSTER=true BUS_MEMBERS=peers,127.0.0.2:7,[::1]")).orElseThrow();

    assertThat(options.members()).containsExactly("peers:5701", "127.0.0.2:7", "[::1]:5701");
  }

  /** 192.0.2.1 is reserved for documentation, and this test opens no socket. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CLUSTER=true BUS_HOST=192.0.2.1                | needs mutual TLS
          CLUSTER=true BUS_HOST=0.0.0.0 BUS_TLS_DIR=/tls | the one address
          CLUSTER=true BUS_TLS_DIR=/a BUS_TLS_SECRET=a/b | only one of
          CLUSTER=maybe                                  | not valid for cluster
          BUS_MEMBERS=a,,b                               | write hosts
          BUS_MEMBERS=a:70000                            | from 1 to 65535
          BUS_TLS_SECRET=name                            | NAMESPACE/NAME
          BRIDGE_PORT=7000 BRIDGE_HOST=0.0.0.0           | needs client certificates
          """)
  void unsafeOrUnreadableKeysAreRefused(String variables, String message) {
    assertThatThrownBy(
            () -> {
              BusConfig.cluster(config(variables));
              BusConfig.bridge(config(variables));
            })
        .hasMessageContaining(message);
  }

  private static Configuration config(String variables) {
    Map<String, String> named = new HashMap<>();
    Pattern.compile("(\\w+)=(\\S+)")
        .matcher(variables)
        .results()
        .forEach(each -> named.put(ConfigKey.VARIABLE_PREFIX + each.group(1), each.group(2)));
    return Configuration.of(null, named, Map.of());
  }
}
