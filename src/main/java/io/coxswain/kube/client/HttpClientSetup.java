package io.coxswain.kube.client;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.vertx5.TlsWarmup;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClient;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClientFactory;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.OpenSSLEngineOptions;
import io.vertx.core.net.ProxyType;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.client.WebClientOptions;
import java.net.URI;
import java.util.Optional;

/** Sets up HTTP clients for the API server. TLS and system calls are most of a request's cost. */
final class HttpClientSetup {
  private static final int MOST_GATHERED = 64;

  private HttpClientSetup() {}

  static HttpClient client(Vertx vertx, Config config, HttpVersion version) {
    Vertx5HttpClientFactory factory =
        new Vertx5HttpClientFactory(vertx) {
          @Override
          protected void additionalConfig(
              WebClientOptions http, WebSocketClientOptions sockets, PoolOptions pool) {
            http.setProtocolVersion(version).setUseAlpn(version == HttpVersion.HTTP_2);
            http.setVerifyHost(!config.isTrustCerts() && !config.isDisableHostnameVerification());
            // The JDK's ciphers are fast only once its optimising compiler has been at them.
            if (OpenSSLEngineOptions.isAvailable()) {
              http.setSslEngineOptions(new OpenSSLEngineOptions());
            }
            pool.setHttp2MaxSize(4);
            http.setForceSni(serverNameOf(config).isPresent());
            useTlsToProxy(config, http);
          }
        };
    factory.setTlsWarmup(TlsWarmup.OFF);
    // fabric8 would only warn of a TLS server name. Each request carries it instead.
    return ((Vertx5HttpClient<?>) factory.newBuilder(config).tlsServerName(null).build())
        .getHttpClient();
  }

  /** The name to send in the TLS handshake and to find in the certificate, if not the host's. */
  static Optional<String> serverNameOf(Config config) {
    return Optional.ofNullable(config.getTlsServerName())
        .filter(name -> !name.isEmpty() && config.getMasterUrl().startsWith("https:"));
  }

  /** fabric8 speaks plain HTTP to an https:// proxy. As in kubectl, the cluster's CA signs it. */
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

  /**
   * Sends all that one turn of the event loop writes in one go. Vert.x would send each request's
   * headers and its body apart, and has no option for it.
   */
  static void gatherWrites(HttpConnection connection) {
    if (connection instanceof ConnectionBase base) {
      ChannelPipeline pipeline = base.channel().pipeline();
      if (pipeline.get(FlushConsolidationHandler.class) == null) {
        pipeline.addBefore(
            base.channelHandlerContext().name(),
            null,
            new FlushConsolidationHandler(MOST_GATHERED, true));
      }
    }
  }
}
