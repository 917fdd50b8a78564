package io.coxswain.kube.watch;

import io.coxswain.kube.client.ApiResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Counts the consecutive failures of one {@link Reflector}, and decides when to log them and when
 * to report an outage. The reflector's event loop owns it.
 */
final class WatchHealth {
  private static final Logger LOG = LoggerFactory.getLogger(Reflector.class);

  /** A server that is starting or busy refuses a request or two, which is not worth a warning. */
  private static final int FAILURES_BEFORE_WARNING = 3;

  /** With the default back-off, this many refusals take 7 s. */
  private static final int REFUSALS_BEFORE_REFUSED = 5;

  /**
   * A gateway, or a server that is starting, can answer 404 for a CRD that exists. With the default
   * back-off, this many take 23 s.
   */
  private static final int NOT_FOUNDS_BEFORE_CRD_GONE = 7;

  private final String resource;
  private final WatchTimings timings;
  private final Set<Integer> loggedCodes = new HashSet<>();
  private int failures;
  private int failuresWhileReachable;
  private int refusals;
  private int notFounds;
  private Instant failingSince = Instant.EPOCH;
  private String lastFailure = "";

  WatchHealth(String resource, WatchTimings timings) {
    this.resource = resource;
    this.timings = timings;
  }

  int failures() {
    return failures;
  }

  /** Returns whether the server keeps refusing this collection, though it is up and not busy. */
  boolean isRefused() {
    return refusals >= REFUSALS_BEFORE_REFUSED;
  }

  boolean crdIsGone() {
    return notFounds >= NOT_FOUNDS_BEFORE_CRD_GONE;
  }

  /**
   * Says why the watch is down, once it has been down for a while. A missing CRD is not an outage,
   * because such a kind has no objects to serve.
   */
  Optional<String> outage() {
    return failures > 0
            && notFounds == 0
            && Instant.now().isAfter(failingSince.plus(timings.outageAfter()))
        ? Optional.of(resource + " cannot be watched (" + lastFailure + ")")
        : Optional.empty();
  }

  /**
   * Records a failure, and returns how long to wait before the next try.
   *
   * @param reachable false if the whole server is down, which the connection has logged already
   * @param timedOut whether the watch ran into its idle timeout, which is logged the first time
   */
  Duration failed(ApiResponse response, boolean reachable, boolean timedOut) {
    failingSince = failures == 0 ? Instant.now() : failingSince;
    notFounds = response.notFound() ? notFounds + 1 : 0;
    boolean refused = response.code() >= 400 && response.code() != 429 && response.code() != 503;
    refusals = refused ? refusals + 1 : 0;
    lastFailure = response.code() > 0 ? "status " + response.code() : "no answer";
    if (reachable) {
      failuresWhileReachable++;
      if (failuresWhileReachable >= FAILURES_BEFORE_WARNING || timedOut) {
        warnOncePerCode(response);
      }
    }
    return timings.backoff(++failures);
  }

  void recovered() {
    if (!loggedCodes.isEmpty()) {
      LOG.info("Watching {} again", resource);
    }
    failures = 0;
    failuresWhileReachable = 0;
    refusals = 0;
    notFounds = 0;
    loggedCodes.clear();
  }

  private void warnOncePerCode(ApiResponse response) {
    if (loggedCodes.add(response.code())) {
      String reason = response.notFound() ? "its CRD is not installed" : response.message();
      LOG.warn("Cannot watch {}; trying again: {}", resource, reason);
    }
  }
}
