package io.coxswain.history.timeline;

import static java.util.Comparator.comparingInt;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A step that a program logged.
 *
 * @param loss the latest loss that had been logged, or null if there was none or it was not finite
 */
public record SeriesPoint(
    Instant time,
    int attempt,
    long step,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer epoch,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double loss) {

  /** The most points that a job keeps, unless it has more than half as many attempts. */
  public static final int MAX_POINTS = 500;

  private static final Comparator<SeriesPoint> IN_ORDER =
      comparingInt(SeriesPoint::attempt).thenComparing(SeriesPoint::time);

  /** Intervals of 2^40 ms are longer than any job. */
  private static final int MAX_SHIFT = 40;

  SeriesPoint inAttempt(int number) {
    return new SeriesPoint(time, number, step, epoch, loss);
  }

  /**
   * Keeps the first point of each interval of time, and the last of each attempt. The intervals
   * double until few enough points are left. Each lies within one of the next length, so a series
   * that is thinned again as it grows stays evenly spaced.
   */
  public static List<SeriesPoint> thin(Stream<SeriesPoint> points, int maxPoints) {
    List<SeriesPoint> kept = points.distinct().sorted(IN_ORDER).toList();
    for (int shift = 0; kept.size() > maxPoints && shift <= MAX_SHIFT; shift++) {
      kept = firstOfEachInterval(kept, shift);
    }
    return kept;
  }

  private static List<SeriesPoint> firstOfEachInterval(List<SeriesPoint> points, int shift) {
    List<SeriesPoint> kept = new ArrayList<>();
    for (int index = 0; index < points.size(); index++) {
      SeriesPoint point = points.get(index);
      if (index == 0
          || index == points.size() - 1
          || points.get(index - 1).attempt != point.attempt
          || points.get(index + 1).attempt != point.attempt
          || (points.get(index - 1).time.toEpochMilli() >> shift)
              != (point.time.toEpochMilli() >> shift)) {
        kept.add(point);
      }
    }
    return List.copyOf(kept);
  }
}
