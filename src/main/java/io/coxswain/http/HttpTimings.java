package io.coxswain.http;

import java.time.Duration;

/**
 * The HTTP server's intervals and timeouts. Tests pass shorter ones than {@link #DEFAULT}.
 *
 * @param reviewCacheTtl how long the result of a TokenReview or SubjectAccessReview is cached, and
 *     so how long a revoked token or permission keeps working
 * @param certificateReloadInterval how often the HTTPS certificate is read again
 * @param heartbeatInterval how often each event stream gets a heartbeat
 * @param streamWriteTimeout how long a client of the event stream may take to accept one write
 */
public record HttpTimings(
    Duration reviewCacheTtl,
    Duration certificateReloadInterval,
    Duration heartbeatInterval,
    Duration streamWriteTimeout) {
  public static final HttpTimings DEFAULT =
      new HttpTimings(
          Duration.ofSeconds(10),
          Duration.ofSeconds(5),
          Duration.ofSeconds(10),
          Duration.ofSeconds(10));
}
