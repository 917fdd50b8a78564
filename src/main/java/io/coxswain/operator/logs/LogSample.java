package io.coxswain.operator.logs;

import io.coxswain.model.observed.ProgressReading;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The result of one read of a running container's log. Its times, apart from {@code readAt}, are by
 * the node's clock.
 *
 * @param lastLine the time of the last line, or null if there is none
 * @param missedLines lines were written that this read could not get, so a step may be among them
 * @param error why the log could not be read, or empty
 */
record LogSample(
    Instant readAt,
    @Nullable Instant lastLine,
    @Nullable ProgressReading progress,
    boolean missedLines,
    String error) {
  /**
   * A kubelet that cannot find a log answers with status 200 and a line that has no timestamp. That
   * line can quote the log, so it must not reach the job's status.
   */
  static final String NOT_FOUND = "its kubelet cannot find or parse it";

  static LogSample failed(Instant readAt, String error) {
    return new LogSample(readAt, null, null, false, error);
  }

  /** The timestamp that the log API has put before a line, if it has one. */
  static Optional<Instant> timestampOf(String line) {
    int end = line.indexOf(' ');
    try {
      return Optional.of(Instant.parse(end < 0 ? line : line.substring(0, end)));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
