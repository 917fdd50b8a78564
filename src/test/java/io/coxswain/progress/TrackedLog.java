package io.coxswain.progress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.coxswain.model.observed.ProgressReading;
import io.coxswain.model.settings.ProgressFormat;
import io.coxswain.model.status.TrainingStep;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Feeds a tracker with lines, and records each position that it reports. */
final class TrackedLog {
  private final ProgressTracker tracker;
  private final List<String> positions = new ArrayList<>();
  private Instant now = Instant.EPOCH;

  TrackedLog(String format) {
    tracker = new ProgressTracker(ProgressFormat.parse(format));
  }

  static TrackedLog auto(String... lines) {
    return new TrackedLog("auto").print(lines);
  }

  /** Replays a log that src/test/progress/capture.sh recorded. */
  static TrackedLog captured(String name) throws IOException {
    TrackedLog log = auto();
    try (InputStream in = TrackedLog.class.getResourceAsStream("/progress-logs/" + name + ".log")) {
      for (String line : new String(requireNonNull(in).readAllBytes(), UTF_8).split("\n", -1)) {
        String[] parts = line.split(" ", 2);
        if (parts.length == 2) {
          log.at(Instant.ofEpochMilli(Long.parseLong(parts[0])), parts[1]);
        }
      }
    }
    return log;
  }

  static String bar(String description, long step, long total) {
    return "\r%s 50%%|█████     | %d/%d [00:01<00:01, %sit/s]\u001b[A"
        .formatted(description, step, total, step == 0 ? "?" : " 2.00");
  }

  /** Prints the lines a second apart. */
  TrackedLog print(String... lines) {
    for (String line : lines) {
      after(1, line);
    }
    return this;
  }

  /** Draws a bar at each count from one step to another. */
  TrackedLog draw(String description, int from, int to, int total) {
    for (int step = from; step <= to; step++) {
      print(bar(description, step, total));
    }
    return this;
  }

  TrackedLog after(double seconds, String line) {
    return at(now.plusMillis(Math.round(seconds * 1000)), line);
  }

  private TrackedLog at(Instant time, String line) {
    now = time;
    tracker.accept(time, line);
    tracker.reading().map(TrackedLog::describe).ifPresent(this::record);
    return this;
  }

  private void record(String position) {
    if (positions.isEmpty() || !positions.get(positions.size() - 1).equals(position)) {
      positions.add(position);
    }
  }

  private static String describe(ProgressReading reading) {
    TrainingStep position = reading.position();
    return (position.epoch() == null ? "" : position.epoch() + ":")
        + position.step()
        + (reading.total() == 0 ? "" : "/" + reading.total());
  }

  /** The positions so far, each as epoch:step/total. */
  String positions() {
    return String.join(" ", positions);
  }

  Optional<ProgressReading> found() {
    return tracker.reading();
  }

  ProgressReading reading() {
    return found().orElseThrow();
  }

  boolean lastLineWasAChange() {
    return reading().changedAt().equals(now);
  }
}
