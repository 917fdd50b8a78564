package io.coxswain.progress;

import io.coxswain.model.ProgressFormat;
import io.coxswain.model.observed.ProgressReading;
import java.time.Instant;
import java.util.Optional;

/** Follows the steps in the log of one run of a container. One thread at a time may use it. */
public final class ProgressTracker {
  public ProgressTracker(ProgressFormat format) {}

  /** Takes the log's next line, as the log API returned it. */
  public void accept(Instant time, String line) {}

  /** Empty until the first step. */
  public Optional<ProgressReading> reading() {
    return Optional.empty();
  }
}
