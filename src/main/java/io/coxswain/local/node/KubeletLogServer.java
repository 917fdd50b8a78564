package io.coxswain.local.node;

import io.coxswain.local.controlplane.ControlPlaneCredentials;
import io.coxswain.local.host.PortAllocator;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Serves the kubelet endpoint behind {@code kubectl logs}. A client must present the API server's
 * own certificate, so logs can be read only with the API server's authorization.
 */
final class KubeletLogServer {
  private static final long FOLLOW_MILLIS = 100;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSS'Z '", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private KubeletLogServer() {}

  /** Serves on loopback until Vert.x closes, and returns the port. */
  static int start(
      Vertx vertx,
      ControlPlaneCredentials credentials,
      BiFunction<String, String, Optional<LocalPod>> pods) {
    Buffer chain = vertx.fileSystem().readFileBlocking(credentials.certificate().toString());
    PemKeyCertOptions identity =
        new PemKeyCertOptions()
            .setCertValue(chain)
            .setKeyPath(credentials.certificateKey().toString());
    PemTrustOptions trust = new PemTrustOptions().addCertValue(chain);
    HttpServerOptions options =
        new HttpServerOptions()
            .setSsl(true)
            .setKeyCertOptions(identity)
            .setTrustOptions(trust)
            .setClientAuth(ClientAuth.REQUIRED);
    Router router = Router.router(vertx);
    router
        .get("/containerLogs/:namespace/:pod/:container")
        .handler(request -> serve(request, pods));
    router.route().handler(request -> refuse(request, 404, "the local node serves only logs"));
    int port =
        vertx
            .createHttpServer(options)
            .requestHandler(router)
            .listen(0, PortAllocator.LOOPBACK)
            .await()
            .actualPort();
    warmUp(
        vertx,
        new HttpClientOptions().setSsl(true).setKeyCertOptions(identity).setTrustOptions(trust),
        port);
    return port;
  }

  /**
   * A JVM's first TLS request is slow, on a busy machine slower than the 2 s for which a verdict
   * waits for a log. So the server sends itself one in the background, and ignores the outcome.
   */
  private static void warmUp(Vertx vertx, HttpClientOptions options, int port) {
    HttpClientAgent client = vertx.createHttpClient(options);
    client
        .request(HttpMethod.GET, port, PortAllocator.LOOPBACK, "/containerLogs/none/none/none")
        .compose(HttpClientRequest::send)
        .onComplete(unused -> client.close());
  }

  private static void serve(
      RoutingContext context, BiFunction<String, String, Optional<LocalPod>> pods) {
    String container = context.pathParam("container");
    boolean previous = isSet(context.request(), "previous");
    Optional<ContainerLog> log =
        pods.apply(context.pathParam("namespace"), context.pathParam("pod"))
            .flatMap(pod -> pod.container(container))
            .flatMap(found -> found.log(previous));
    if (log.isEmpty()) {
      String message = previous ? "has not been restarted" : "is waiting to start";
      refuse(context, 400, "container \"%s\" %s".formatted(container, message));
      return;
    }
    try {
      new LogResponse(context.vertx(), context.request(), log.get()).send();
    } catch (NumberFormatException | DateTimeException | ArithmeticException e) {
      refuse(context, 400, "bad log option: " + e.getMessage());
    }
  }

  private static void refuse(RoutingContext context, int status, String message) {
    context.response().setStatusCode(status).putHeader("Content-Type", "text/plain").end(message);
  }

  private static boolean isSet(HttpServerRequest request, String option) {
    return Boolean.parseBoolean(request.getParam(option));
  }

  private static Optional<Long> number(HttpServerRequest request, String option) {
    return Optional.ofNullable(request.getParam(option)).map(Long::valueOf);
  }

  /** One response in progress. The server's event loop owns it. */
  private static final class LogResponse {
    private final Vertx vertx;
    private final HttpServerResponse response;
    private final ContainerLog log;
    private final boolean follow;
    private final boolean timestamps;
    private final Instant since;
    private long nextLine;
    private long bytesLeft;

    LogResponse(Vertx vertx, HttpServerRequest request, ContainerLog log) {
      this.vertx = vertx;
      this.log = log;
      follow = isSet(request, "follow");
      timestamps = isSet(request, "timestamps");
      since =
          Optional.ofNullable(request.getParam("sinceTime"))
              .map(time -> OffsetDateTime.parse(time).toInstant())
              .or(() -> number(request, "sinceSeconds").map(Instant.now()::minusSeconds))
              .orElse(Instant.MIN);
      nextLine = number(request, "tailLines").map(log::startOfLast).orElse(0L);
      bytesLeft = number(request, "limitBytes").orElse(Long.MAX_VALUE);
      response = request.response().setChunked(true).putHeader("Content-Type", "text/plain");
    }

    void send() {
      if (response.closed()) {
        return;
      }
      // This must be checked before the lines are read, or the final lines could be missed.
      boolean last = !follow || log.hasEnded();
      if (!response.writeQueueFull()) {
        response.write(newLines());
        if (last || bytesLeft == 0) {
          response.end();
          return;
        }
      }
      vertx.setTimer(FOLLOW_MILLIS, timer -> send());
    }

    private Buffer newLines() {
      Buffer text = Buffer.buffer();
      for (ContainerLog.Line line : log.from(nextLine)) {
        nextLine = line.number() + 1;
        if (!line.time().isBefore(since)) {
          text.appendString((timestamps ? TIME.format(line.time()) : "") + line.text() + "\n");
        }
      }
      int length = (int) Math.min(text.length(), bytesLeft);
      bytesLeft -= length;
      return text.slice(0, length);
    }
  }
}
