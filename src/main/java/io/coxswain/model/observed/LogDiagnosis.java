package io.coxswain.model.observed;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the log of a failed container says about its failure. It holds no text of that log.
 *
 * @param pending the log has been asked for, and has not arrived
 * @param error null if the log shows no known error, or could not be read
 * @param matchesRetry a line matches {@code retry-on-log}
 * @param matchesFatal a line matches {@code fatal-on-log}
 */
public record LogDiagnosis(
    Instant requestedAt,
    boolean pending,
    @Nullable ProgramError error,
    boolean matchesRetry,
    boolean matchesFatal) {
  /** The longest that a job waits for a log, so that a dead kubelet never holds up a recovery. */
  public static final Duration MAX_WAIT = Duration.ofSeconds(2);

  public static LogDiagnosis pending(Instant requestedAt) {
    return new LogDiagnosis(requestedAt, true, null, false, false);
  }

  public static LogDiagnosis unreadable(Instant requestedAt) {
    return new LogDiagnosis(requestedAt, false, null, false, false);
  }
}
