package io.coxswain.history.timeline;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.status.SuspensionRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Splits the time on the clock since a job's first pod into phases. */
public final class ElapsedTime {
  /** While its pods are in different phases, the job is in the first of these. */
  private static final List<Phase> PRECEDENCE =
      List.of(Phase.TRAINING, Phase.STALLED, Phase.RECOVERING, Phase.STARTING);

  private ElapsedTime() {}

  /**
   * Returns seconds. Time in which the job has no pod on a node is starting or recovering, unless
   * it is suspended or the time lies in a gap. That is left out.
   */
  public static PhaseTotals of(Timeline timeline, List<Span> spans, List<Period> gaps) {
    StatusFacts status = timeline.status();
    StatusFacts.Ending ending = status.ending();
    Instant end = ending != null ? ending.time() : timeline.watchedUntil().orElse(Instant.EPOCH);
    Instant start =
        Stream.concat(
                status.attempts().stream().flatMap(each -> Stream.ofNullable(each.start())),
                spans.stream().map(span -> span.period().from()))
            .reduce(end, Times::earlier);
    List<Period> leftOut = new ArrayList<>(gaps);
    NavigableMap<Instant, Phase> withoutPods = new TreeMap<>(Map.of(Instant.MIN, Phase.STARTING));
    status.interruptions().forEach(each -> withoutPods.put(each.time(), Phase.RECOVERING));
    spans.stream()
        .filter(span -> span.phase() == Phase.RECOVERING)
        .forEach(span -> withoutPods.put(span.period().from(), Phase.RECOVERING));
    for (SuspensionRecord suspension : status.suspensions()) {
      leftOut.add(new Period(suspension.time(), requireNonNullElse(suspension.resumeTime(), end)));
      withoutPods.put(suspension.time(), Phase.STARTING);
    }

    NavigableMap<Instant, int[]> changes = changesInPodCounts(spans);
    Stream.of(
            Stream.of(start, end),
            withoutPods.keySet().stream(),
            leftOut.stream().flatMap(each -> Stream.of(each.from(), each.to())))
        .flatMap(times -> times)
        .forEach(time -> changesAt(changes, time));
    PhaseTotals seconds = PhaseTotals.ZERO;
    int[] pods = new int[Phase.values().length];
    for (Map.Entry<Instant, int[]> change : changes.subMap(start, end).entrySet()) {
      Instant from = change.getKey();
      Arrays.setAll(pods, index -> pods[index] + change.getValue()[index]);
      Optional<Phase> phase =
          PRECEDENCE.stream()
              .filter(each -> pods[PRECEDENCE.indexOf(each)] > 0)
              .findFirst()
              .or(
                  () ->
                      leftOut.stream().anyMatch(each -> each.contains(from))
                          ? Optional.empty()
                          : Optional.of(withoutPods.floorEntry(from).getValue()));
      if (phase.isPresent()) {
        seconds =
            seconds.plus(
                phase.get(), Duration.between(from, changes.higherKey(from)).toMillis() / 1000.0);
      }
    }
    return seconds;
  }

  /** Returns how the number of pods in each phase changes, in the order of {@link #PRECEDENCE}. */
  private static NavigableMap<Instant, int[]> changesInPodCounts(List<Span> spans) {
    NavigableMap<Instant, int[]> changes = new TreeMap<>();
    for (Span span : spans) {
      changesAt(changes, span.period().from())[PRECEDENCE.indexOf(span.phase())]++;
      changesAt(changes, span.period().to())[PRECEDENCE.indexOf(span.phase())]--;
    }
    return changes;
  }

  private static int[] changesAt(Map<Instant, int[]> changes, Instant time) {
    return changes.computeIfAbsent(time, unused -> new int[PRECEDENCE.size()]);
  }
}
