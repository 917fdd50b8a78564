package io.coxswain.history.timeline;

import io.coxswain.model.status.SuspensionRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the periods of a job's life about which something is lost. */
public final class Gaps {
  private Gaps() {}

  /**
   * Returns the periods that no replica watched, and whose events cannot be caught up from the
   * cluster. Most unwatched periods are no gap, because pods and statuses carry their own times.
   *
   * @param deleted when the job was found to be deleted, or null
   */
  public static List<Period> of(Timeline timeline, Instant created, @Nullable Instant deleted) {
    StatusFacts.Ending ending = timeline.status().ending();
    List<Period> gaps = new ArrayList<>();
    Instant from = created;
    for (Period watched : timeline.watched()) {
      addIfLossy(
          timeline,
          new Period(from, Times.earlier(watched.from(), ending == null ? null : ending.time())),
          gaps);
      from = Times.later(from, watched.to());
    }
    if (ending != null) {
      addIfLossy(timeline, new Period(from, ending.time()), gaps);
    } else if (deleted != null && from.isBefore(deleted)) {
      gaps.add(new Period(from, deleted));
    }
    return gaps;
  }

  private static void addIfLossy(Timeline timeline, Period unwatched, List<Period> gaps) {
    if (unwatched.from().isBefore(unwatched.to())
        && (losesEndOfPod(timeline, unwatched)
            || losesReplacedPod(timeline, unwatched)
            || losesAttempt(timeline, unwatched))) {
      gaps.add(unwatched);
    }
  }

  private static boolean losesEndOfPod(Timeline timeline, Period unwatched) {
    return timeline.pods().stream()
        .anyMatch(pod -> !pod.ended() && unwatched.contains(pod.held().to()));
  }

  /** A replaced pod is deleted, and a kubelet keeps the times of only one earlier run. */
  private static boolean losesReplacedPod(Timeline timeline, Period unwatched) {
    StatusFacts status = timeline.status();
    return Stream.concat(
            status.interruptions().stream()
                .filter(each -> each.type() != Interruption.Type.FAILURE)
                .map(Interruption::time),
            status.suspensions().stream()
                .filter(each -> each.attemptStartTime() != null)
                .map(SuspensionRecord::time))
        .anyMatch(unwatched::contains);
  }

  /** The pods of a finished job may have been cleaned up before any replica saw them. */
  private static boolean losesAttempt(Timeline timeline, Period unwatched) {
    return timeline.status().attempts().stream()
        .filter(
            attempt ->
                attempt.underWay()
                    && attempt.start() != null
                    && unwatched.contains(attempt.start()))
        .anyMatch(
            attempt ->
                timeline.pods().stream()
                        .filter(pod -> pod.lastAttempt() >= attempt.number())
                        .count()
                    < Math.max(1, attempt.gangSize()));
  }
}
