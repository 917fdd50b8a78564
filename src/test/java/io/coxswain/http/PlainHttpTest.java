package io.coxswain.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cache.JobCache;
import io.coxswain.kube.Timers;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.operator.Operator;
import io.vertx.core.Vertx;
import io.vertx.ext.web.AllowForwardHeaders;
import io.vertx.ext.web.Router;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Tests which routes plain HTTP serves to which clients. All connections come from loopback, so the
 * test makes its router take the client's address from a header. The real router never does that.
 */
class PlainHttpTest {
  private static final Vertx VERTX = Vertx.vertx(Operator.vertxOptions());
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  @AfterAll
  static void close() {
    VERTX.close().await();
  }

  @ParameterizedTest
  @CsvSource({
    "0:0:0:0:0:0:0:1, true",
    "2001:db8:0:0:0:0:0:1, false",
    "fe80:0:0:0:0:0:0:1%2, false"
  })
  void loopbackIsKnownInIpv6Too(String client, boolean allowed) {
    assertThat(HttpOptions.resolve("::", 0, false).allowsPlainApiFrom(client)).isEqualTo(allowed);
  }

  @ParameterizedTest
  @CsvSource({
    "192.0.2.1, false, /healthz, 200",
    "192.0.2.1, false, /readyz, 200",
    "192.0.2.1, false, /metrics, 200",
    "192.0.2.1, false, /, 403",
    "192.0.2.1, false, /api/v1/jobs, 403",
    "192.0.2.1, false, /api/v1/events, 403",
    "192.0.2.1, false, /api/v1/jobs/ml/TFJob/mnist, 403",
    "192.0.2.1, false, /metrics/../api/v1/jobs, 403",
    "192.0.2.1, true, /, 200",
    "192.0.2.1, true, /api/v1/jobs, 200",
    "127.0.0.1, false, /, 200",
    "127.0.0.1, false, /api/v1/jobs, 200"
  })
  void otherHostsGetOnlyProbesAndMetrics(
      String client, boolean behindProxy, String path, int status) throws Exception {
    HttpOptions options =
        HttpOptions.resolve("127.0.0.1", Optional.of(0), false, behindProxy, Optional.empty());
    HttpBackend backend =
        new HttpBackend(
            new JobCache(event -> {}),
            RetentionPolicy.KEEP_ALL,
            null,
            () -> true,
            () -> true,
            () -> false,
            List::of,
            null,
            Optional.empty());
    HttpVerticle verticle = new HttpVerticle(options, backend, request -> request.end("# none"));
    Router router =
        verticle
            .createRouter(
                VERTX, new JobEventStream(Timers.on(VERTX.getOrCreateContext()), Duration.ZERO))
            .allowForward(AllowForwardHeaders.X_FORWARD);
    int port =
        VERTX.createHttpServer().requestHandler(router).listen(0, "127.0.0.1").await().actualPort();

    HttpResponse<String> response =
        HTTP.send(
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .version(HttpClient.Version.HTTP_1_1)
                .header("X-Forwarded-For", client)
                .build(),
            BodyHandlers.ofString());
    VERTX.timer(1).compose(unused -> verticle.stop()).await(); // It must stop on the event loop.

    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(response.body().contains("http.behind-proxy")).isEqualTo(status == 403);
  }
}
