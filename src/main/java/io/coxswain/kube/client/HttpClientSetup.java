package io.coxswain.kube.client;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.vertx5.TlsWarmup;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClient;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClientFactory;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.OpenSSLEngineOptions;
import io.vertx.core.net.ProxyType;
import io.vertx.ext.web.client.WebClientOptions;
import java.net.URI;
import java.util.Optional;

/** Builds a Vert.x HTTP client for the API server, with fabric8's TLS and proxy settings. */
final class HttpClientSetup {
  private HttpClientSetup() {}

  static HttpClient client(Vertx vertx, Config config, HttpVersion version) {
    Vertx5HttpClientFactory factory =
        new Vertx5HttpClientFactory(vertx) {
          @Override
          protected void additionalConfig(
              WebClientOptions http, WebSocketClientOptions sockets, PoolOptions pool) {
            http.setProtocolVersion(version).setUseAlpn(version == HttpVersion.HTTP_2);
            http.setVerifyHost(!config.isTrustCerts() && !config.isDisableHostnameVerification());
            // The JDK's ciphers are fast only with the optimising compiler, which the launcher
            // turns off.
            if (OpenSSLEngineOptions.isAvailable()) {
              http.setSslEngineOptions(new OpenSSLEngineOptions());
            }
            pool.setHttp2MaxSize(4);
            http.setForceSni(serverNameOf(config).isPresent());
            useTlsToProxy(config, http);
          }
        };
    factory.setTlsWarmup(TlsWarmup.OFF);
    // fabric8 only logs a warning about a TLS server name, so each request sets it instead.
    return ((Vertx5HttpClient<?>) factory.newBuilder(config).tlsServerName(null).build())
        .getHttpClient();
  }

  /**
   * Returns the kubeconfig's {@code tls-server-name}, which replaces the host name in the TLS
   * handshake and in the check of the certificate.
   */
  static Optional<String> serverNameOf(Config config) {
    return Optional.ofNullable(config.getTlsServerName())
        .filter(name -> !name.isEmpty() && config.getMasterUrl().startsWith("https:"));
  }

  /**
   * Turns on TLS to an https:// proxy, to which fabric8 would speak plain HTTP. As in kubectl, the
   * proxy's certificate must be signed by the cluster's CA.
   */
  private static void useTlsToProxy(Config config, WebClientOptions http) {
    String proxy =
        config.getMasterUrl().startsWith("https:") ? config.getHttpsProxy() : config.getHttpProxy();
    if (http.getProxyOptions() != null && proxy != null && proxy.startsWith("https://")) {
      ClientSSLOptions tls = new ClientSSLOptions().setTrustOptions(http.getTrustOptions());
      http.getProxyOptions()
          .setHost(URI.create(proxy).getHost())
          .setType(ProxyType.HTTPS)
          .setSslOptions(tls.setHostnameVerificationAlgorithm(http.isVerifyHost() ? "HTTPS" : ""));
    }
  }
}
