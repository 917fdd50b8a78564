package io.coxswain.progress;

import io.coxswain.progress.Sample.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses which of a log's counts is reported, and keeps to it while it moves. */
final class CounterSelector {
  private static final int MAX_COUNTERS = 32;

  /** A count without an end is taken as over once another has moved alone for this long. */
  private static final Duration ABANDONED_AFTER = Duration.ofMinutes(5);

  /** What a sample means for the reading. */
  enum Change {
    NONE,
    OTHER_COUNT,
    REPORTED_COUNT,
    NEW_REPORTED_COUNT
  }

  /** The least recently seen counter comes first. */
  private final Map<String, Counter> counters = new LinkedHashMap<>(MAX_COUNTERS, 0.75f, true);

  private @Nullable Counter reported;

  Change accept(Instant time, Sample sample) {
    Counter counter = counters.get(sample.key());
    if (counter == null) {
      counter = add(time, sample);
    } else if (!counter.update(time, sample)) {
      return Change.NONE;
    }
    if (counter.equals(reported)) {
      counters.values().forEach(Counter::noteReportedCountMoved);
      return Change.REPORTED_COUNT;
    }
    if (sample.kind() == Kind.OTHER_WORK || !sample.started()) {
      return Change.OTHER_COUNT;
    }
    counter.noteMoveAlone(time);
    if (reported != null && !replaces(counter, reported)) {
      return Change.OTHER_COUNT;
    }
    counter.replace(reported);
    reported = counter;
    return Change.NEW_REPORTED_COUNT;
  }

  void noteLoss() {
    counters.values().forEach(Counter::noteLoss);
  }

  private Counter add(Instant time, Sample sample) {
    if (counters.size() >= MAX_COUNTERS) {
      counters.values().stream()
          .filter(counter -> !counter.equals(reported))
          .findFirst()
          .ifPresent(counters.values()::remove);
    }
    Counter counter = new Counter(time, sample);
    counters.put(sample.key(), counter);
    return counter;
  }

  private static boolean replaces(Counter candidate, Counter reported) {
    boolean abandoned = candidate.timeAlone().compareTo(ABANDONED_AFTER) >= 0;
    if (candidate.kind().outranks(reported.kind()) && candidate.kind().outranks(Kind.UNNAMED)) {
      return candidate.isSecondary()
          ? abandoned
          : reported.isFinished() || reported.kind() == Kind.EPOCHS || candidate.movesAlone() >= 3;
    }
    if (candidate.isSecondary()
        || (reported.kind().outranks(candidate.kind()) && reported.kind().outranks(Kind.UNNAMED))) {
      return false;
    }
    // One move is not enough, because an outer bar moves once whenever its inner bar has finished.
    return abandoned || (reported.isFinished() && candidate.movesAlone() >= 2);
  }
}
