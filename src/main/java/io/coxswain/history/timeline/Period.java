package io.coxswain.history.timeline;

import static java.util.Comparator.comparing;

import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The time from one instant up to another. */
public record Period(Instant from, Instant to) {

  public boolean contains(Instant time) {
    return !time.isBefore(from) && time.isBefore(to);
  }

  public Duration overlapWith(Period other) {
    return Durations.max(
        Duration.ZERO,
        Duration.between(Times.later(from, other.from), Times.earlier(to, other.to)));
  }

  /** Joins the periods that overlap or touch, and returns them in order. */
  static List<Period> union(Stream<Period> periods) {
    List<Period> joined = new ArrayList<>();
    for (Period next : periods.sorted(comparing(Period::from)).toList()) {
      int last = joined.size() - 1;
      if (last >= 0 && !next.from.isAfter(joined.get(last).to)) {
        joined.set(
            last, new Period(joined.get(last).from, Times.later(joined.get(last).to, next.to)));
      } else {
        joined.add(next);
      }
    }
    return joined;
  }
}
