package io.coxswain.e2e;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Reads from an API server through one long-lived {@code kubectl proxy}. Starting kubectl for every
 * poll would take a large share of a core. The proxy listens on a Unix socket in a private
 * directory, because the test's JVM is not on the cluster's network. It is safe to use from any
 * thread.
 */
final class KubectlProxy implements AutoCloseable {
  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final HttpClient http = vertx.createHttpClient();
  private final Path socket = Files.createTempDirectory("coxswain-e2e-").resolve("api");
  private final List<String> serverFlags;
  private final Process process;

  /**
   * Starts the proxy and waits until it answers.
   *
   * @param serverFlags points kubectl at an API server; empty for that of the real cluster
   */
  KubectlProxy(RealCluster cluster, List<String> serverFlags) throws IOException {
    this.serverFlags = serverFlags;
    ProcessBuilder command = cluster.command("kubectl", "proxy", "--unix-socket=" + socket);
    command.command().addAll(serverFlags);
    process = command.redirectErrorStream(true).redirectOutput(Redirect.DISCARD).start();
    LongAwait.await("kubectl proxy")
        .failFast("kubectl proxy exited", () -> !process.isAlive())
        .untilAsserted(() -> get("/version"));
  }

  List<String> serverFlags() {
    return serverFlags;
  }

  /** Returns the body of a GET. Like a kubectl command, it fails on any error. */
  String get(String path) {
    RequestOptions request =
        new RequestOptions()
            .setServer(SocketAddress.domainSocketAddress(socket.toString()))
            .setHost("localhost")
            .setPort(80)
            .setURI(path);
    try {
      return http.request(request)
          .compose(opened -> opened.send().compose(KubectlProxy::bodyOf))
          .recover(cause -> Future.failedFuture(new RealCluster.CommandFailed(path + ": " + cause)))
          .await(1, TimeUnit.MINUTES);
    } catch (TimeoutException e) {
      throw new RealCluster.CommandFailed(path + " timed out");
    }
  }

  private static Future<String> bodyOf(HttpClientResponse response) {
    return response
        .body()
        .compose(
            body ->
                response.statusCode() == 200
                    ? Future.succeededFuture(body.toString())
                    : Future.failedFuture(response.statusCode() + " " + body));
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    vertx.close();
    Files.deleteIfExists(socket);
    Files.deleteIfExists(socket.getParent());
  }
}
