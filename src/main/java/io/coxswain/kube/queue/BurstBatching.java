package io.coxswain.kube.queue;

import io.coxswain.kube.Timers;
import java.time.Duration;

/**
 * Makes a {@link FairRequestQueue} send in batches during a burst. Once the in-flight limit is
 * reached, bulk requests wait until half of those in flight have been answered, or an urgent
 * request is waiting too. Requests that are sent together share system calls, both here and in the
 * API server, which still has the other half to work on meanwhile. The queue's event loop owns it.
 */
final class BurstBatching {
  /**
   * More than half of the requests may hang, and the free capacity must not stay unused for long.
   */
  private static final Duration MAX_WAIT = Duration.ofMillis(50);

  private final Timers timers;
  private final Runnable refill;
  private boolean draining;
  private boolean timerSet;
  private long round;

  BurstBatching(Timers timers, Runnable refill) {
    this.timers = timers;
    this.refill = refill;
  }

  void limitReached() {
    draining = true;
  }

  /**
   * Returns whether bulk requests may be sent now. If not, {@code refill} runs after {@link
   * #MAX_WAIT}, unless enough responses arrive before that.
   */
  boolean admitsBulkRequests(int inFlight, double limit) {
    if (draining && inFlight <= limit / 2) {
      endRound();
    } else if (draining && !timerSet) {
      timerSet = true;
      long timedRound = round;
      timers.after(MAX_WAIT, () -> timeOut(timedRound));
    }
    return !draining;
  }

  private void timeOut(long timedRound) {
    if (round == timedRound) {
      endRound();
      refill.run();
    }
  }

  private void endRound() {
    draining = false;
    timerSet = false;
    round++;
  }
}
