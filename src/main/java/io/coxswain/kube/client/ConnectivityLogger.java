package io.coxswain.kube.client;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs an outage of the API server, or throttling by it, once, however many requests run into it.
 * The event loop of the {@link ApiServerConnection} owns it.
 */
final class ConnectivityLogger {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectivityLogger.class);

  /** A single lost response is not an outage. */
  private static final int UNANSWERED_WRITES_FOR_OUTAGE = 3;

  /** Throttling is logged again only after this long without a 429. */
  private static final Duration THROTTLE_LOG_GAP = Duration.ofMinutes(5);

  private final URI server;
  private boolean reachable = true;
  private boolean shuttingDown;
  private int unansweredWrites;
  private long lastResponseNanos = System.nanoTime();
  private Instant lastThrottled = Instant.EPOCH;

  ConnectivityLogger(URI server) {
    this.server = server;
  }

  boolean isReachable() {
    return reachable;
  }

  /** Records that a request, which started at this {@link System#nanoTime}, got no connection. */
  void connectFailed(Throwable cause, long startNanos) {
    // The reason why a certificate was refused is only in the cause of the handshake failure.
    Throwable reason = cause;
    while (reason instanceof SSLException && reason.getCause() != null) {
      reason = reason.getCause();
    }
    markUnreachable(requireNonNullElse(reason.getMessage(), reason.toString()), startNanos);
  }

  void beginShutdown() {
    shuttingDown = true;
  }

  void responseReceived() {
    if (!reachable) {
      LOG.info("The API server at {} answers again", server);
    }
    reachable = true;
    unansweredWrites = 0;
    lastResponseNanos = System.nanoTime();
  }

  /**
   * Only writes are counted. A watch logs its own failures, and all watches can be cut at once
   * while the server is up.
   */
  void requestEnded(ApiRequest request, ApiResponse response, long startNanos) {
    if (request.method().equals(HttpMethod.GET)) {
      return;
    }
    if (response.code() == ApiResponse.NO_ANSWER
        && ++unansweredWrites >= UNANSWERED_WRITES_FOR_OUTAGE) {
      markUnreachable(response.message(), startNanos);
    } else if (response.code() == 429) {
      if (Instant.now().isAfter(lastThrottled.plus(THROTTLE_LOG_GAP))) {
        LOG.warn("The API server is throttling writes; slowing down: {}", response.message());
      }
      lastThrottled = Instant.now();
    }
  }

  private void markUnreachable(String reason, long startNanos) {
    if (startNanos - lastResponseNanos < 0) {
      return; // The server has responded since this request started, so that outage is over.
    }
    if (reachable && !shuttingDown) {
      LOG.warn(
          "Cannot reach the API server at {}; trying again until it answers: {}", server, reason);
    }
    reachable = false;
  }
}
