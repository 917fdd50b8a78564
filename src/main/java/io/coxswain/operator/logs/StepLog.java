package io.coxswain.operator.logs;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.settings.ProgressFormat;
import io.coxswain.progress.ProgressTracker;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Feeds successive reads of one run's log to a {@link ProgressTracker}, each line once. A {@link
 * LogWorker} calls it, one read at a time. Any thread may ask where the next read should begin.
 */
final class StepLog {
  /** A line that has not ended holds a progress bar's redraws, and the last few are enough. */
  private static final int UNFINISHED_CHARACTERS = 1024;

  private static final List<String> KUBELET_ERRORS =
      List.of("unable to retrieve container logs", "failed to ");

  private final ProgressFormat format;
  private final ProgressTracker tracker;
  private volatile @Nullable Instant lastSeen;
  private @Nullable Instant lastLine;
  private Instant rotatedAfter = Instant.MIN;
  private String unfinished = "";

  StepLog(ProgressFormat format) {
    this.format = format;
    this.tracker = new ProgressTracker(format);
  }

  ProgressFormat format() {
    return format;
  }

  /** The timestamp of the last whole line that has been read. */
  Optional<Instant> lastSeen() {
    return Optional.ofNullable(lastSeen);
  }

  /**
   * Takes the body of one read, which has timestamps and begins no later than {@link #lastSeen}.
   *
   * @param maxLines the most lines that the read asked for
   * @param cutShort the body reached its limit of bytes, so the newest lines are missing
   */
  LogSample accept(Instant readAt, String body, int maxLines, boolean cutShort) {
    if (KUBELET_ERRORS.stream().anyMatch(body::startsWith)) {
      return LogSample.failed(readAt, LogSample.NOT_FOUND);
    }
    Instant before = requireNonNullElse(lastSeen, Instant.MIN);
    String[] lines = body.split("\n", -1);
    boolean overlaps = false;
    for (int index = 0; index < lines.length - 1; index++) {
      Instant time = LogSample.timestampOf(lines[index]).orElse(null);
      if (time != null && time.isAfter(before)) {
        feed(time, lines[index].substring(lines[index].indexOf(' ') + 1));
        lastSeen = Collections.max(List.of(time, requireNonNullElse(lastSeen, time)));
      } else {
        overlaps = true;
      }
    }
    if (!cutShort) {
      feedUnfinished(readAt, lines[lines.length - 1]);
    }
    // The last line that was read is gone and no newer ones have pushed it out, so the kubelet has
    // rotated the log.
    boolean rotated = before.isAfter(rotatedAfter) && !overlaps && lines.length <= maxLines;
    if (rotated) {
      rotatedAfter = before;
    }
    return new LogSample(readAt, lastLine, tracker.reading().orElse(null), rotated || cutShort, "");
  }

  /** A container runtime passes a long line on in pieces, of which only the first shows a time. */
  private void feedUnfinished(Instant readAt, String line) {
    String end = line.substring(Math.max(0, line.length() - UNFINISHED_CHARACTERS));
    if (!end.isEmpty() && !end.equals(unfinished)) {
      unfinished = end;
      // The first and the last redraw may each be cut in two, which could shorten a number.
      int first = end.indexOf('\r');
      int last = end.lastIndexOf('\r');
      feed(readAt, first < last ? end.substring(first, last) : end);
    }
  }

  private void feed(Instant time, String text) {
    lastLine = time;
    tracker.accept(time, text);
  }
}
