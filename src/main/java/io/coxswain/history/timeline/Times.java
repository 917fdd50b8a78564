package io.coxswain.history.timeline;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Compares instants, some of which may be unknown. */
final class Times {
  private Times() {}

  static Instant earlier(Instant one, @Nullable Instant other) {
    return other == null || one.isBefore(other) ? one : other;
  }

  static Instant later(Instant one, @Nullable Instant other) {
    return other == null || one.isAfter(other) ? one : other;
  }

  /** Returns null only if neither is known. */
  static @Nullable Instant earliestKnown(@Nullable Instant one, @Nullable Instant other) {
    return one == null ? other : earlier(one, other);
  }
}
