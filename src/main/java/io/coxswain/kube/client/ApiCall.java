package io.coxswain.kube.client;

import io.coxswain.kube.Timers;
import io.coxswain.text.Durations;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpVersion;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows one request in flight until it gets a response, times out or is cancelled. The event loop
 * of its {@link ApiServerConnection} owns it.
 */
public final class ApiCall {
  private static final long PING_TIMEOUT_SECONDS = 2;

  private final Vertx vertx;
  private final ApiServerConnection server;
  private final ApiRequest request;

  /** Receives the body of a streamed response. If it is null, the body is buffered. */
  private final @Nullable Consumer<Buffer> consumer;

  private final Promise<ApiResponse> response = Promise.promise();
  private final Promise<Void> opened = Promise.promise();
  private final long startNanos = System.nanoTime();
  private @Nullable HttpClientRequest httpRequest;
  private @Nullable HttpClientResponse streamed;
  private long idleTimer = -1;
  private long lastActivityNanos;

  ApiCall(
      Vertx vertx,
      ApiServerConnection server,
      ApiRequest request,
      @Nullable Consumer<Buffer> consumer) {
    this.vertx = vertx;
    this.server = server;
    this.request = request;
    this.consumer = consumer;
  }

  /** Completes when the call ends, and never fails. A body that was streamed is not included. */
  public Future<ApiResponse> response() {
    return response.future();
  }

  /** Completes when the server accepts the stream with a 200, and otherwise never. */
  public Future<Void> opened() {
    return opened.future();
  }

  /** Aborts the request, and ends the call with {@link ApiResponse#CANCELLED}. */
  public void cancel() {
    end(ApiResponse.CANCELLED);
    if (httpRequest != null) {
      httpRequest.reset();
    }
  }

  /** Stops or resumes reading a stream that has opened, so that a slow consumer needs no memory. */
  public void setPaused(boolean paused) {
    if (streamed == null || response().isComplete()) {
      return;
    }
    if (paused) {
      streamed.pause();
    } else {
      streamed.resume();
    }
  }

  void start(HttpClient client) {
    lastActivityNanos = System.nanoTime();
    checkIdleTimeout();
    // Starting from a completed future turns an exception in the first step into a response too.
    Future.succeededFuture()
        .compose(unused -> server.open(client, request, startNanos))
        .compose(this::send)
        .compose(this::receive)
        .otherwise(ApiResponse::unanswered)
        .onSuccess(this::end);
  }

  private Future<HttpClientResponse> send(HttpClientRequest http) {
    httpRequest = http;
    http.exceptionHandler(cause -> end(ApiResponse.unanswered(cause)));
    if (response().isComplete()) {
      // The call was cancelled or timed out while it waited for a connection.
      http.reset();
      return Future.failedFuture("the request was given up");
    }
    return server.write(http, request);
  }

  private Future<ApiResponse> receive(HttpClientResponse http) {
    server.responseStarted();
    return consumer != null && http.statusCode() == 200 ? stream(http, consumer) : buffer(http);
  }

  private Future<ApiResponse> buffer(HttpClientResponse http) {
    return http.body()
        .map(
            body ->
                new ApiResponse(http.statusCode(), body, retryAfter(http)).verifyOrigin(request));
  }

  private Future<ApiResponse> stream(HttpClientResponse http, Consumer<Buffer> chunks) {
    streamed = http;
    opened.complete();
    http.exceptionHandler(cause -> end(ApiResponse.unanswered(cause)));
    http.handler(
        chunk -> {
          lastActivityNanos = System.nanoTime();
          if (!response().isComplete()) {
            chunks.accept(chunk);
          }
        });
    return http.end().map(unused -> ApiResponse.of(200, ""));
  }

  /** Ends the call if the server has been silent for too long, and otherwise checks again later. */
  private void checkIdleTimeout() {
    Duration left = request.timeout().minusNanos(System.nanoTime() - lastActivityNanos);
    if (!left.isNegative()) {
      idleTimer = vertx.setTimer(Timers.millis(left), id -> checkIdleTimeout());
      return;
    }
    end(
        ApiResponse.unanswered(
            new TimeoutException("silent for " + Durations.format(request.timeout()))));
    if (httpRequest != null) {
      resetAndCheckConnection(httpRequest);
    }
  }

  /**
   * A dead socket looks like a slow request. An HTTP/2 connection is shared, so every later request
   * would time out on it too. It is therefore closed unless it answers a ping.
   */
  private static void resetAndCheckConnection(HttpClientRequest http) {
    HttpConnection connection = http.connection();
    boolean shared = http.version() == HttpVersion.HTTP_2;
    http.reset();
    if (shared) {
      connection
          .ping(Buffer.buffer(new byte[8]))
          .timeout(PING_TIMEOUT_SECONDS, TimeUnit.SECONDS)
          .onFailure(cause -> connection.close());
    }
  }

  private void end(ApiResponse result) {
    if (!response().isComplete()) {
      vertx.cancelTimer(idleTimer);
      if (result.wasSent()) {
        server.requestEnded(request, result, startNanos);
      }
      response.complete(result);
    }
  }

  private static Duration retryAfter(HttpClientResponse http) {
    String seconds = http.getHeader(HttpHeaders.RETRY_AFTER);
    return seconds != null && seconds.matches("\\d{1,6}")
        ? Duration.ofSeconds(Long.parseLong(seconds))
        : Duration.ZERO;
  }
}
