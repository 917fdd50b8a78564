package io.coxswain.kube.client;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the log of an outage or of throttling once, however many requests find it out. */
final class ConnectivityLogger {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectivityLogger.class);

  /** One lost reply is no outage. */
  private static final int UNANSWERED_IN_AN_OUTAGE = 3;

  /** Throttling that resumes sooner than this is the same bout. */
  private static final Duration CALM = Duration.ofMinutes(5);

  private final URI server;
  private boolean reachable = true;
  private boolean leaving;
  private int unanswered;
  private long answeredAt = System.nanoTime();
  private Instant throttledAt = Instant.EPOCH;

  ConnectivityLogger(URI server) {
    this.server = server;
  }

  boolean holds() {
    return reachable;
  }

  /** The time is the request's start, by {@link System#nanoTime}. */
  void cannotConnect(Throwable cause, long began) {
    // A refused certificate is only named beneath the failure of the handshake.
    Throwable reason = cause;
    while (reason instanceof SSLException && reason.getCause() != null) {
      reason = reason.getCause();
    }
    lost(requireNonNullElse(reason.getMessage(), reason.toString()), began);
  }

  void leave() {
    leaving = true;
  }

  void answered() {
    if (!reachable) {
      LOG.info("The API server at {} answers again", server);
    }
    reachable = true;
    unanswered = 0;
    answeredAt = System.nanoTime();
  }

  /** Only writes count, since a watch speaks for itself, and all of them can be cut at once. */
  void ended(ApiRequest request, ApiResponse response, long began) {
    if (request.method().equals(HttpMethod.GET)) {
      return;
    }
    if (response.code() == ApiResponse.NO_ANSWER && ++unanswered >= UNANSWERED_IN_AN_OUTAGE) {
      lost(response.words(), began);
    } else if (response.code() == 429) {
      if (Instant.now().isAfter(throttledAt.plus(CALM))) {
        LOG.warn("The API server is throttling writes; slowing down: {}", response.words());
      }
      throttledAt = Instant.now();
    }
  }

  private void lost(String why, long began) {
    if (began - answeredAt < 0) {
      return; // a straggler from an outage that has ended
    }
    if (reachable && !leaving) {
      LOG.warn("Cannot reach the API server at {}; trying again until it answers: {}", server, why);
    }
    reachable = false;
  }
}
