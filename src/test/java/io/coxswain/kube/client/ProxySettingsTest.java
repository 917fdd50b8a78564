package io.coxswain.kube.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient.ProxyType;
import io.fabric8.kubernetes.client.http.StandardHttpClientBuilder;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClientFactory;
import io.vertx.core.Vertx;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxySettingsTest {
  private static final Vertx VERTX = Vertx.vertx();

  @AfterAll
  static void close() {
    VERTX.close().await();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *.svc            | https://api.default.svc      | false
          *.svc            | https://api.invalid          | true
          *                | https://api.invalid          | false
          a.invalid, .svc  | https://api.default.svc      | false
          a_b,,c.invalid   | https://api.invalid          | true
          api.invalid:6443 | https://api.invalid:6443     | false
          api.invalid:443  | https://api.invalid          | false
          api.invalid:8443 | https://api.invalid:6443     | true
          192.0.2.0/24     | https://192.0.2.7            | false
          other.invalid    | https://127.0.0.1:6443       | false
          """)
  void noProxyIsReadAsKubectlReadsIt(String noProxy, String server, boolean proxied) {
    Config config = Config.empty();
    config.setMasterUrl(server);
    config.setHttpsProxy("http://127.0.0.1:3128");
    config.setNoProxy(noProxy.split(",", -1));

    ProxySettings.configure(config, null);

    StandardHttpClientBuilder<?, ?, ?> client =
        (StandardHttpClientBuilder<?, ?, ?>) new Vertx5HttpClientFactory(VERTX).newBuilder(config);
    assertThat(client.getProxyType() != ProxyType.DIRECT && client.getProxyAddress() != null)
        .isEqualTo(proxied);
  }

  @Test
  void aProxyUrlNeedsNoPortAndIsNotQuotedWhenItIsWrong() {
    Config config = Config.empty();
    ProxySettings.configure(config, "socks5://me:hunter2@proxy.invalid");
    assertThat(config.getHttpsProxy()).isEqualTo("socks5://me:hunter2@proxy.invalid:1080");

    assertThatThrownBy(() -> ProxySettings.configure(config, "me:hunter2@proxy.invalid"))
        .hasMessageContaining("proxy-url")
        .hasMessageNotContaining("hunter2");
  }
}
