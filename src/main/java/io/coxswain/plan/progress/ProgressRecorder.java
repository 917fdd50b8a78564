package io.coxswain.plan.progress;

import io.coxswain.model.observed.ProgressReading;
import io.coxswain.model.status.ProgressStatus;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;

/** Stores a job's step: at most once a minute, since each write costs, and when a run ends. */
public final class ProgressRecorder {
  private static final Duration MIN_INTERVAL = Duration.ofMinutes(1);
  private static final MathContext RATE_PRECISION = new MathContext(3);

  private ProgressRecorder() {}

  /**
   * The recovery status with the latest step, if that is due.
   *
   * @param before the context in which the pods that this pass retires are still current
   * @param next the recovery status that this pass has decided on
   */
  public static PolicyResult<RecoveryStatus> record(
      PlanContext before, RecoveryStatus next, boolean jobStops) {
    RecoveryStatus stored = before.job().status().recovery();
    ProgressStatus last = stored.progress();
    boolean runEnds =
        jobStops
            || next.replacements() > stored.replacements()
            || next.containerExits() > stored.containerExits();
    ProgressStatus latest =
        JobProgress.of(before).map(reading -> toStatus(reading, before.now())).orElse(last);
    if (latest == null) {
      return PolicyResult.none();
    }
    if (runEnds) {
      return store(before, next, withoutRate(latest));
    }
    if (last == null) {
      return store(before, next, latest);
    }
    if (last.position().equals(latest.position())
        && Objects.equals(last.lossNanSince(), latest.lossNanSince())) {
      return PolicyResult.none();
    }
    Instant due = last.time().plus(MIN_INTERVAL);
    return before.hasPassed(due) ? store(before, next, latest) : PolicyResult.waitingUntil(due);
  }

  private static PolicyResult<RecoveryStatus> store(
      PlanContext context, RecoveryStatus next, ProgressStatus progress) {
    return PolicyResult.of(
        context.withRecovery(next).update(status -> status.setProgress(progress)).recovery());
  }

  private static ProgressStatus toStatus(ProgressReading reading, Instant now) {
    return new ProgressStatus(
        reading.position().step(),
        reading.total(),
        reading.position().epoch(),
        reading.lastEpoch(),
        new BigDecimal(reading.stepsPerSecond(), RATE_PRECISION).doubleValue(),
        reading.lossNanSince(),
        now.truncatedTo(ChronoUnit.SECONDS));
  }

  private static ProgressStatus withoutRate(ProgressStatus progress) {
    return new ProgressStatus(
        progress.step(),
        progress.total(),
        progress.epoch(),
        progress.lastEpoch(),
        0,
        progress.lossNanSince(),
        progress.time());
  }
}
