package io.coxswain.operator.logs;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.settings.ProgressFormat;
import io.coxswain.operator.JobWorker;
import io.coxswain.progress.ProgressTracker;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Feeds successive reads of one run's log to a {@link ProgressTracker}, each line once. A {@link
 * JobWorker} calls it, one read at a time. Any thread may ask where the next read should begin.
 */
final class ProgressLogFeeder {
  /** A line that has not ended holds a progress bar's redraws, and the last few are enough. */
  private static final int UNFINISHED_CHARACTERS = 1024;

  private static final List<String> KUBELET_ERRORS =
      List.of(
          "unable to retrieve container logs",
          "failed to ",
          "unsupported log format",
          "unexpected ");

  private final ProgressFormat format;
  private final ProgressTracker tracker;
  private volatile @Nullable Instant lastSeen;
  private @Nullable Instant lastLine;
  private Instant lastGapAfter = Instant.MIN;

  /** How far the node's clock is ahead of ours, at least. It gives an unfinished line its time. */
  private @Nullable Duration clockOffset;

  private String unfinished = "";

  ProgressLogFeeder(ProgressFormat format) {
    this(format, (time, position, loss) -> {});
  }

  ProgressLogFeeder(ProgressFormat format, ProgressTracker.StepListener steps) {
    this.format = format;
    this.tracker = new ProgressTracker(format, steps);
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
   * @param cutShort the body reached its limit of bytes, so the newest lines are missing
   */
  LogSample accept(Instant readAt, String body, boolean cutShort) {
    // Only a read that begins in the middle of a long line may lack a timestamp.
    boolean lacksTimestamp =
        !body.isEmpty() && lastSeen == null && LogSample.timestampOf(body).isEmpty();
    if (lacksTimestamp || KUBELET_ERRORS.stream().anyMatch(body::startsWith)) {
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
    Stream.concat(
            Stream.ofNullable(lastSeen), LogSample.timestampOf(lines[lines.length - 1]).stream())
        .forEach(time -> noteNodeTime(time, readAt));
    if (!cutShort) {
      feedUnfinished(lines[lines.length - 1], readAt);
    }
    // The last line that was read is missing, so the log was rotated or grew faster than it is
    // read.
    boolean hasGap = before.isAfter(lastGapAfter) && !overlaps;
    if (hasGap) {
      lastGapAfter = before;
    }
    return new LogSample(readAt, lastLine, tracker.reading().orElse(null), hasGap || cutShort, "");
  }

  /** A container runtime passes a long line on in pieces, of which only the first shows a time. */
  private void feedUnfinished(String line, Instant readAt) {
    String end = line.substring(Math.max(0, line.length() - UNFINISHED_CHARACTERS));
    if (!end.isEmpty() && !end.equals(unfinished)) {
      unfinished = end;
      // The first and the last redraw may each be cut in two, which could shorten a number.
      int first = end.indexOf('\r');
      int last = end.lastIndexOf('\r');
      Instant time = readAt.plus(requireNonNullElse(clockOffset, Duration.ZERO));
      feed(
          lastLine == null || time.isAfter(lastLine) ? time : lastLine.plusMillis(1),
          first < last ? end.substring(first, last) : end);
    }
  }

  private void noteNodeTime(Instant time, Instant readAt) {
    Duration offset = Duration.between(readAt, time);
    clockOffset = clockOffset == null ? offset : Durations.max(clockOffset, offset);
  }

  private void feed(Instant time, String text) {
    lastLine = time;
    tracker.accept(time, text);
  }
}
