package io.coxswain.kube.queue;

import io.coxswain.kube.Timers;
import java.time.Duration;

/**
 * In a burst, lets a full window drain by half before new jobs fill it again. Requests that leave
 * together share their system calls, here and in the API server, which has the other half to work
 * on meanwhile.
 */
final class BurstBatching {
  /** More than half of the requests may hang, and the rest of the window must not idle for them. */
  private static final Duration LONGEST_WAIT = Duration.ofMillis(50);

  private final Timers timers;
  private final Runnable refill;
  private boolean draining;
  private boolean timerSet;
  private long round;

  BurstBatching(Timers timers, Runnable refill) {
    this.timers = timers;
    this.refill = refill;
  }

  void windowFilled() {
    draining = true;
  }

  /** Whether to use the room that there is. If not, the refill is run when it is overdue. */
  boolean admitsNewJobs(int inFlight, double width) {
    if (draining && inFlight <= width / 2) {
      endRound();
    } else if (draining && !timerSet) {
      timerSet = true;
      long waiting = round;
      timers.after(LONGEST_WAIT, () -> giveUpOn(waiting));
    }
    return !draining;
  }

  private void giveUpOn(long waiting) {
    if (round == waiting) {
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
