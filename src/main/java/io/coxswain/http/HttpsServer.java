package io.coxswain.http;

import io.coxswain.kube.StartupException;
import io.coxswain.kube.ThreadOwner;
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
 * Starts the HTTPS server once a certificate is available, and reloads the certificate when it
 * changes. The operator's event loop owns it. Certificates are read on a dedicated thread, so a
 * hung volume blocks nothing else.
 */
final class HttpsServer {
  private static final Logger LOG = LoggerFactory.getLogger(HttpsServer.class);

  private final ThreadOwner owner = new ThreadOwner();
  private final Context context;
  private final Vertx vertx;
  private final ApiClient api;
  private final HttpsOptions options;
  private final Duration reloadInterval;
  private final WorkerExecutor reader;
  private String lastWarning = "";

  HttpsServer(Context context, ApiClient api, HttpsOptions options, Duration reloadInterval) {
    this.context = context;
    this.vertx = context.owner();
    this.api = api;
    this.options = options;
    this.reloadInterval = reloadInterval;
    this.reader = vertx.createSharedWorkerExecutor("coxswain-certificate", 1);
  }

  /**
   * Fails with a {@link StartupException} if the certificate or the port is unusable. Retries for
   * as long as the API server is unreachable.
   */
  Future<HttpServer> start(
      HttpServerOptions plain, Function<HttpServerOptions, Future<HttpServer>> listen) {
    assert owner.isCurrent();
    return firstCertificate()
        .compose(
            certificate ->
                listen
                    .apply(withTls(plain, certificate))
                    .onSuccess(server -> onListening(server, certificate)));
  }

  private Future<ServerCertificate> firstCertificate() {
    return read()
        .recover(
            cause -> {
              if (cause instanceof StartupException) {
                return Future.failedFuture(cause);
              }
              warnOnce("Cannot read the HTTPS certificate yet; trying again", cause);
              return vertx.timer(reloadInterval.toMillis()).compose(unused -> firstCertificate());
            });
  }

  private static HttpServerOptions withTls(HttpServerOptions plain, ServerCertificate certificate) {
    HttpServerOptions secured =
        new HttpServerOptions(plain)
            .setSsl(true)
            .setUseAlpn(false)
            .setKeyCertOptions(certificate.identity().keyCertOptions());
    // Prefer OpenSSL, because handshakes run on the event loop and the JDK's are many times slower.
    return OpenSSLEngineOptions.isAvailable()
        ? secured.setSslEngineOptions(new OpenSSLEngineOptions())
        : secured;
  }

  private void onListening(HttpServer server, ServerCertificate certificate) {
    LOG.info(
        "Listening for HTTPS on port {}, with the certificate from {} (SHA-256 {})",
        server.actualPort(),
        source(),
        certificate.fingerprint());
    if (options.directory().isPresent() || options.secret().isPresent()) {
      scheduleReload(server, certificate);
    }
  }

  private void scheduleReload(HttpServer server, ServerCertificate current) {
    assert owner.isCurrent();
    vertx.setTimer(
        reloadInterval.toMillis(),
        timer ->
            read()
                .compose(
                    next ->
                        next.equals(current) ? Future.succeededFuture(next) : install(server, next))
                .onSuccess(unused -> lastWarning = "")
                .onFailure(cause -> warnOnce("Keeping the HTTPS certificate that is in use", cause))
                .otherwise(current)
                .onSuccess(inUse -> scheduleReload(server, inUse)));
  }

  /** Only new connections get the new certificate. */
  private Future<ServerCertificate> install(HttpServer server, ServerCertificate next) {
    return server
        .updateSSLOptions(
            new ServerSSLOptions().setKeyCertOptions(next.identity().keyCertOptions()))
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
        .or(() -> options.secret().map(secret -> secret.obtain(this::sendAndWait, this::generate)))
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

  private ApiResponse sendAndWait(ApiRequest request) {
    Promise<ApiResponse> response = Promise.promise();
    context.runOnContext(unused -> api.send(request).onComplete(response));
    return response.future().toCompletionStage().toCompletableFuture().join();
  }

  private void warnOnce(String what, Throwable cause) {
    assert owner.isCurrent();
    String warning = what + ": " + cause.getMessage();
    if (!warning.equals(lastWarning)) {
      lastWarning = warning;
      LOG.warn("{}", warning);
    }
  }
}
