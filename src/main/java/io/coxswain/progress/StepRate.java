package io.coxswain.progress;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** The steps per second over the last few minutes, or over the last interval if that is longer. */
final class StepRate {
  private static final double WINDOW_SECONDS = 300;

  /** Points are kept this far apart, which bounds their number. */
  private static final double SPACING_SECONDS = 5;

  /** Lines that were buffered arrive together, so a shorter time says nothing about the rate. */
  private static final double MIN_SECONDS = 1;

  private record Point(double seconds, double steps) {}

  private Point latest = new Point(0, 0);
  private final Deque<Point> points = new ArrayDeque<>();
  private Point oldest = latest;

  void add(double steps, Duration elapsed) {
    double seconds = latest.seconds() + Math.max(0, seconds(elapsed));
    if (seconds == 0) {
      // These steps were made before the first timestamp, in a time that is not known.
      return;
    }
    if (points.isEmpty() || latest.seconds() - points.getLast().seconds() >= SPACING_SECONDS) {
      points.addLast(latest);
    }
    latest = new Point(seconds, latest.steps() + steps);
    while (!points.isEmpty() && seconds - points.getFirst().seconds() >= WINDOW_SECONDS) {
      oldest = points.removeFirst();
    }
  }

  double perSecond() {
    double seconds = latest.seconds() - oldest.seconds();
    return seconds < MIN_SECONDS ? 0 : (latest.steps() - oldest.steps()) / seconds;
  }

  double expectedSteps(Duration elapsed) {
    return perSecond() * seconds(elapsed);
  }

  private static double seconds(Duration duration) {
    return duration.toSeconds() + duration.toNanosPart() / 1e9;
  }
}
