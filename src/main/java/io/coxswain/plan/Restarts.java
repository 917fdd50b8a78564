package io.coxswain.plan;

import io.coxswain.job.Attempt.Delay;
import io.coxswain.job.Durations;
import io.coxswain.job.Ledger;
import io.coxswain.job.Notice;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Paces restarts, and leaves a record of each. */
final class Restarts {
  private static final Duration LONGEST_DELAY = Duration.ofMinutes(5);
  private static final Duration HEALTHY = Duration.ofMinutes(10);

  private Restarts() {}

  /** None at first, then 1 s, 2 s, 4 s and so on, until a replacement stays up for a while. */
  static Delay delayAfter(Optional<Delay> previous, Instant now) {
    int streak =
        previous
            .filter(delay -> now.isBefore(delay.until().plus(HEALTHY)))
            .map(Delay::streak)
            .orElse(0);
    return new Delay(
        streak + 1, streak == 0 ? now : now.plus(Durations.backOff(streak, LONGEST_DELAY)));
  }

  static void record(Pass pass, List<Ending> endings) {
    Journal journal = pass.journal();
    for (Ending ending : endings) {
      journal.noteRestart(
          new Ledger.Restart(
              pass.now().truncatedTo(ChronoUnit.SECONDS),
              ending.pod(),
              ending.node(),
              ending.cause(),
              journal.attempt(),
              ending.is(Ending.Verdict.RETRYABLE)));
    }
    if (!endings.isEmpty()) {
      pass.tell(
          Notice.warning(pass.job().id().kind().name() + "Restarting", endings.get(0).cause()));
    }
  }
}
