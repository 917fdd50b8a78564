package io.coxswain.history.timeline;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is known of a job's course. A replica writes the part that it has seen, and that
 * is merged with the stored one. So a write can be repeated, and several replicas can each add what
 * the others missed.
 *
 * <p>It is stored as JSON, so its fields and those of its parts are only ever added to.
 *
 * @param watched the periods in which some replica was watching the job
 * @param settledUntil the spans before this are final, and the pods that ended by then are dropped
 */
public record Timeline(
    StatusFacts status,
    List<PodTime> pods,
    List<SeriesPoint> series,
    List<Period> watched,
    @Nullable Instant settledUntil) {
  public static final Timeline EMPTY =
      new Timeline(StatusFacts.NONE, List.of(), List.of(), List.of(), null);

  /** Above this, pods are settled, so that a write's cost does not grow with a job's age. */
  static final int MAX_ENDED_PODS = 2_000;

  /** By this long after a restart, its cause is final and its old pods are gone. */
  private static final Duration SETTLE_AFTER = Duration.ofMinutes(15);

  public Timeline mergedWith(Timeline other) {
    Map<String, PodTime> byUid = new TreeMap<>();
    Stream.concat(pods.stream(), other.pods.stream())
        .forEach(pod -> byUid.merge(pod.uid(), pod, PodTime::mergedWith));
    return new Timeline(
        status.mergedWith(other.status),
        List.copyOf(byUid.values()),
        SeriesPoint.thin(
            Stream.concat(series.stream(), other.series.stream()), SeriesPoint.MAX_POINTS),
        Period.union(Stream.concat(watched.stream(), other.watched.stream())),
        settledUntil);
  }

  /**
   * Returns the pods' time since {@link #settledUntil}, by phase. No span crosses the time up to
   * which {@link #settled} settles.
   */
  public List<Span> spans() {
    return new PhaseSplitter(this, settled().settledUntil).spans();
  }

  /** Drops the pods that ended before a restart of some time ago, if there are many. */
  public Timeline settled() {
    if (pods.stream().filter(PodTime::ended).count() <= MAX_ENDED_PODS) {
      return this;
    }
    Instant limit = watchedUntil().orElse(Instant.EPOCH).minus(SETTLE_AFTER);
    return status.interruptions().stream()
        .map(Interruption::time)
        .filter(time -> time.isBefore(limit))
        .max(Comparator.naturalOrder())
        .map(time -> settledAt(Times.later(time, settledUntil)))
        .orElse(this);
  }

  Optional<Instant> watchedUntil() {
    return watched.stream().map(Period::to).max(Comparator.naturalOrder());
  }

  private Timeline settledAt(Instant time) {
    return new Timeline(
        status,
        pods.stream().filter(pod -> pod.held().to().isAfter(time)).toList(),
        series,
        watched,
        time);
  }
}
