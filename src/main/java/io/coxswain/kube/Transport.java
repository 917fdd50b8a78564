package io.coxswain.kube;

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
import io.vertx.core.net.OpenSSLEngineOptions;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.client.WebClientOptions;

/** Sets up HTTP clients for the API server. TLS and system calls are most of a request's cost. */
final class Transport {
  private static final int MOST_GATHERED = 64;

  private Transport() {}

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
          }
        };
    factory.setTlsWarmup(TlsWarmup.OFF);
    return ((Vertx5HttpClient<?>) factory.newBuilder(config).build()).getHttpClient();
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
