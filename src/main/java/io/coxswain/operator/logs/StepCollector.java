package io.coxswain.operator.logs;

import io.coxswain.history.timeline.SeriesPoint;
import io.coxswain.model.status.TrainingStep;
import io.coxswain.operator.JobWorker;
import io.coxswain.progress.ProgressTracker;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the steps of one run's log for the history. A {@link JobWorker} adds them, and the event
 * loop takes them.
 */
final class StepCollector implements ProgressTracker.StepListener {
  private final List<SeriesPoint> points = new ArrayList<>();

  @Override
  public synchronized void onStep(Instant time, TrainingStep position, @Nullable Double loss) {
    Instant stamp = time.truncatedTo(ChronoUnit.MILLIS);
    SeriesPoint last = points.isEmpty() ? null : points.get(points.size() - 1);
    // A loss often follows its step on a line of its own, and one line can hold several redraws.
    if (last != null
        && (last.time().equals(stamp)
            || position.equals(new TrainingStep(last.step(), last.epoch())))) {
      points.remove(points.size() - 1);
      stamp = last.time();
    }
    points.add(new SeriesPoint(stamp, 0, position.step(), position.epoch(), loss));
  }

  /** Returns the steps since the last call, oldest first. Their attempt is not filled in. */
  synchronized List<SeriesPoint> take() {
    List<SeriesPoint> taken = List.copyOf(points);
    points.clear();
    return taken;
  }
}
