package io.coxswain.http;

import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.tls.SelfSignedCertificate;
import io.coxswain.tls.TlsIdentity;
import io.coxswain.tls.TlsSecret;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.OpenSSLEngineOptions;
import io.vertx.core.net.ServerSSLOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the HTTPS server once it has a certificate, and gives it each later one. The event loop
 * owns it. Certificates are read on a thread of its own, which a hung volume can block.
 */
final class HttpsServer {
  private static final Logger LOG = LoggerFactory.getLogger(HttpsServer.class);
  private static final Duration RELOAD_EVERY = Duration.ofSeconds(5);

  private final Context context;
  private final Vertx vertx;
  private final ApiClient api;
  private final HttpsOptions options;
  private final WorkerExecutor reader;
  private String lastWarning = "";

  HttpsServer(Context context, ApiClient api, HttpsOptions options) {
    this.context = context;
    this.vertx = context.owner();
    this.api = api;
    this.options = options;
    this.reader = vertx.createSharedWorkerExecutor("coxswain-certificate", 1);
  }

  /** Fails with a {@link StartupException}, and waits out an API server that is away. */
  Future<HttpServer> start(
      HttpServerOptions plain, Function<HttpServerOptions, Future<HttpServer>> listen) {
    return firstCertificate()
        .compose(
            certificate ->
                listen
                    .apply(secured(plain, certificate))
                    .onSuccess(server -> announce(server, certificate)));
  }

  private Future<ServerCertificate> firstCertificate() {
    return read()
        .recover(
            cause -> {
              if (cause instanceof StartupException) {
                return Future.failedFuture(cause);
              }
              warnOnce("Cannot read the HTTPS certificate yet; trying again", cause);
              return vertx.timer(RELOAD_EVERY.toMillis()).compose(unused -> firstCertificate());
            });
  }

  private static HttpServerOptions secured(HttpServerOptions plain, ServerCertificate certificate) {
    HttpServerOptions secured =
        new HttpServerOptions(plain)
            .setSsl(true)
            .setUseAlpn(false)
            .setKeyCertOptions(certificate.identity().own());
    // Handshakes run on the event loop, and the JDK's take many times as long.
    return OpenSSLEngineOptions.isAvailable()
        ? secured.setSslEngineOptions(new OpenSSLEngineOptions())
        : secured;
  }

  private void announce(HttpServer server, ServerCertificate certificate) {
    LOG.info(
        "Listening for HTTPS on port {}, with the certificate from {} (SHA-256 {})",
        server.actualPort(),
        source(),
        certificate.fingerprint());
    if (options.directory().isPresent() || options.secret().isPresent()) {
      reloadLater(server, certificate);
    }
  }

  private void reloadLater(HttpServer server, ServerCertificate current) {
    vertx.setTimer(
        RELOAD_EVERY.toMillis(),
        timer ->
            read()
                .compose(
                    next -> next.equals(current) ? Future.succeededFuture(next) : use(server, next))
                .onSuccess(unused -> lastWarning = "")
                .onFailure(cause -> warnOnce("Keeping the HTTPS certificate that is in use", cause))
                .otherwise(current)
                .onSuccess(inUse -> reloadLater(server, inUse)));
  }

  /** Connections that are open keep the certificate that they began with. */
  private Future<ServerCertificate> use(HttpServer server, ServerCertificate next) {
    return server
        .updateSSLOptions(new ServerSSLOptions().setKeyCertOptions(next.identity().own()))
        .onSuccess(
            unused ->
                LOG.info(
                    "Reloaded the HTTPS certificate from {} (SHA-256 {})",
                    source(),
                    next.fingerprint()))
        .map(next);
  }

  private Future<ServerCertificate> read() {
    return reader.executeBlocking(() -> ServerCertificate.checked(vertx, identity(), source()));
  }

  private TlsIdentity identity() {
    return options
        .directory()
        .map(TlsIdentity::readWithoutAuthority)
        .or(() -> options.secret().map(secret -> secret.obtain(this::call, this::generate)))
        .orElseGet(this::generate);
  }

  private TlsIdentity generate() {
    return SelfSignedCertificate.forServer(options.names());
  }

  private String source() {
    return options
        .directory()
        .map(Path::toString)
        .or(() -> options.secret().map(TlsSecret::toString))
        .orElse("this process");
  }

  private ApiResponse call(ApiRequest request) {
    Promise<ApiResponse> reply = Promise.promise();
    context.runOnContext(unused -> api.send(request).onComplete(reply));
    return reply.future().toCompletionStage().toCompletableFuture().join();
  }

  private void warnOnce(String what, Throwable cause) {
    String warning = what + ": " + cause.getMessage();
    if (!warning.equals(lastWarning)) {
      lastWarning = warning;
      LOG.warn("{}", warning);
    }
  }
}
