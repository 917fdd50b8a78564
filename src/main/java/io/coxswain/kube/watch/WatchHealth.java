package io.coxswain.kube.watch;

import io.coxswain.kube.client.ApiResponse;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The failures in a row of one {@link Reflector}, and what the log and the probes say of them. */
final class WatchHealth {
  private static final Logger LOG = LoggerFactory.getLogger(Reflector.class);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);

  /** A server that is starting or busy refuses a request or two, which is no news. */
  private static final int STRIKES_TOLD = 3;

  /** A watch that has been down for this long is reported as an outage. */
  private static final Duration TOLERATED = Duration.ofSeconds(10);

  /** With the pauses between them, these take 7 s. */
  private static final int REFUSALS_THAT_LAST = 5;

  /** A gateway, or a server that is starting, can deny a CRD that exists. These take 23 s. */
  private static final int NOT_FOUNDS_BELIEVED = 7;

  private final String resource;
  private final Set<Integer> codesTold = new HashSet<>();
  private int failures;
  private int strikes;
  private int refusals;
  private int notFounds;
  private Instant failingSince = Instant.EPOCH;
  private String lastFailure = "";

  WatchHealth(String resource) {
    this.resource = resource;
  }

  int failures() {
    return failures;
  }

  /** Whether the server keeps refusing this very collection, and is neither away nor busy. */
  boolean isRefused() {
    return refusals >= REFUSALS_THAT_LAST;
  }

  boolean crdIsGone() {
    return notFounds >= NOT_FOUNDS_BELIEVED;
  }

  /** Why the watch is down, once that has lasted. A kind with no CRD has nothing to serve. */
  Optional<String> outage() {
    return failures > 0 && notFounds == 0 && Instant.now().isAfter(failingSince.plus(TOLERATED))
        ? Optional.of(resource + " cannot be watched (" + lastFailure + ")")
        : Optional.empty();
  }

  /** Returns how long to pause. While the server cannot be reached, the log has said so already. */
  Duration failed(ApiResponse response, boolean reachable, boolean wasSilent) {
    failingSince = failures == 0 ? Instant.now() : failingSince;
    notFounds = response.notFound() ? notFounds + 1 : 0;
    boolean refused = response.code() >= 400 && response.code() != 429 && response.code() != 503;
    refusals = refused ? refusals + 1 : 0;
    lastFailure = response.code() > 0 ? "status " + response.code() : "no answer";
    String words = response.notFound() ? "its CRD is not installed" : response.words();
    if (reachable && (++strikes >= STRIKES_TOLD || wasSilent) && codesTold.add(response.code())) {
      LOG.warn("Cannot watch {}; trying again: {}", resource, words);
    }
    return failures++ == 0
        ? Duration.ofMillis(100)
        : Durations.backOff(failures - 1, LONGEST_PAUSE);
  }

  void recovered() {
    if (!codesTold.isEmpty()) {
      LOG.info("Watching {} again", resource);
    }
    failures = 0;
    strikes = 0;
    refusals = 0;
    notFounds = 0;
    codesTold.clear();
  }
}
