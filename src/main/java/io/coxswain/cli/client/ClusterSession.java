package io.coxswain.cli.client;

import static java.util.Objects.requireNonNull;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.operator.Operator;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * One command's event loop and its connection to the API server. The kubeconfig is read on first
 * use, because a command that is given {@code --server} may need none.
 *
 * <p>Only the command's thread calls it, and its methods block that thread.
 */
public final class ClusterSession implements AutoCloseable {
  private static final Duration REQUEST_TIMEOUT = Duration.ofMinutes(1);

  private final ClusterFlags flags;
  private final Vertx vertx = Vertx.vertx(Operator.vertxOptions());
  private final Context loop = vertx.getOrCreateContext();
  private @Nullable ApiServerConnection server;
  private @Nullable StartupException unusable;

  public ClusterSession(ClusterFlags flags) {
    this.flags = flags;
    reportOutages(false);
  }

  /**
   * Turns the log of connection failures on or off. It is on only during a watch, because nothing
   * else retries, and it is off while closing, which would look like an outage.
   */
  public static void reportOutages(boolean enabled) {
    ((Logger) LoggerFactory.getLogger("io.coxswain.kube.client.ConnectivityLogger"))
        .setLevel(enabled ? null : Level.OFF);
  }

  public Context loop() {
    return loop;
  }

  /** Throws {@link StartupException} if there is no usable kubeconfig. */
  public ApiServerConnection server() {
    return serverIfConfigured().orElseThrow(() -> requireNonNull(unusable));
  }

  /** Empty if the user has no usable kubeconfig, and has named none. */
  Optional<ApiServerConnection> serverIfConfigured() {
    if (server == null && unusable == null) {
      try {
        server = ApiServerConnection.connect(vertx, flags.kubeconfig());
      } catch (StartupException e) {
        unusable = e;
      }
    }
    if (unusable != null && (flags.kubeconfig != null || flags.context != null)) {
      throw unusable;
    }
    return Optional.ofNullable(server);
  }

  /** The namespace that was given, or else that of the kubeconfig's context. */
  public String namespace() {
    return flags.namespace().isEmpty()
        ? serverIfConfigured().map(ApiServerConnection::contextNamespace).orElse("default")
        : flags.namespace();
  }

  public ApiResponse send(ApiRequest request) throws InterruptedException {
    ApiServerConnection connection = server();
    return await(() -> connection.send(request));
  }

  /**
   * Returns the object that a request answers with, or throws {@link StartupException}.
   *
   * @param action completes the words "cannot", such as {@code create the job}
   */
  public JsonNode require(String action, ApiRequest request) throws InterruptedException {
    ApiResponse response = send(request);
    if (!response.ok()) {
      throw failure(action, response);
    }
    return response.json();
  }

  StartupException failure(String action, ApiResponse response) {
    return new StartupException(
        response.code() == 401
            ? server().address() + " does not accept the kubeconfig's credentials; sign in again"
            : "cannot %s at %s: %s".formatted(action, server().address(), response.message()));
  }

  /** Starts a task on the event loop, and waits for it. The task's future must not fail. */
  <T> T await(Supplier<Future<T>> task) throws InterruptedException {
    Promise<T> done = Promise.promise();
    loop.runOnContext(unused -> task.get().onComplete(done));
    try {
      return done.future()
          .toCompletionStage()
          .toCompletableFuture()
          .get(REQUEST_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw new StartupException(server().address() + " did not answer within a minute", e);
    }
  }

  /** It waits for the event loop to end, because the JVM's exit would wait 0.3 s for a live one. */
  @Override
  public void close() {
    reportOutages(false);
    vertx
        .close()
        .toCompletionStage()
        .toCompletableFuture()
        .completeOnTimeout(null, 1, TimeUnit.SECONDS)
        .join();
  }
}
