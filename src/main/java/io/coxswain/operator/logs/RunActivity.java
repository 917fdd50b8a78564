package io.coxswain.operator.logs;

import io.coxswain.model.observed.LogActivity;
import io.coxswain.model.observed.ProgressReading;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns the samples of one run's log into a {@link LogActivity}. A node's clock may be wrong, so
 * whatever has changed between two samples counts from the second, unless its timestamp lies
 * between them. The operator's event loop owns it.
 */
final class RunActivity {
  private final int run;
  private @Nullable LogSample lastGood;
  private @Nullable LogActivity activity;
  private boolean busy;

  RunActivity(int run) {
    this.run = run;
  }

  /** Empty until the first read has ended. */
  Optional<LogActivity> activity() {
    return Optional.ofNullable(activity);
  }

  void add(LogSample sample) {
    LogActivity known = activity;
    if (known != null && sample.readAt().isBefore(known.readAt())) {
      return;
    }
    Instant lastLine = known == null ? null : known.lastLine();
    ProgressReading progress = known == null ? null : known.progress();
    if (sample.error().isEmpty()) {
      lastLine = changeTime(sample, LogSample::lastLine, lastLine);
      Instant stepChange =
          changeTime(sample, RunActivity::stepTime, progress == null ? null : progress.changedAt());
      progress =
          sample.progress() == null || stepChange == null
              ? null
              : sample.progress().withChangedAt(stepChange);
      busy |=
          sample.missedLines()
              && lastGood != null
              && Objects.equals(stepTime(lastGood), stepTime(sample));
      lastGood = sample;
    }
    activity =
        new LogActivity(
            run,
            known == null ? sample.readAt() : known.firstReadAt(),
            sample.readAt(),
            lastLine,
            progress,
            busy,
            sample.error());
  }

  /** A timestamp that has gone was in a log that has been rotated, so that log has grown too. */
  private @Nullable Instant changeTime(
      LogSample sample,
      Function<LogSample, @Nullable Instant> timestampOf,
      @Nullable Instant known) {
    Instant timestamp = timestampOf.apply(sample);
    if (sample.missedLines()) {
      return sample.readAt();
    }
    if (lastGood != null && Objects.equals(timestampOf.apply(lastGood), timestamp)) {
      return known;
    }
    if (timestamp == null) {
      return lastGood == null ? null : sample.readAt();
    }
    boolean isPlausible =
        timestamp.isBefore(sample.readAt())
            && (lastGood == null || timestamp.isAfter(lastGood.readAt()));
    return isPlausible ? timestamp : sample.readAt();
  }

  private static @Nullable Instant stepTime(LogSample sample) {
    return sample.progress() == null ? null : sample.progress().changedAt();
  }
}
