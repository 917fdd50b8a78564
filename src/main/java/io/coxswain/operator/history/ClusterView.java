package io.coxswain.operator.history;

import io.coxswain.cache.JobCache;
import io.coxswain.model.JobKey;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * What the recorder needs to know of the operator.
 *
 * @param connected whether the watch on pods is up. One kind whose watch is refused must not stop
 *     the recording of the others
 * @param owns whether this replica serves a job now
 * @param covers whether the cache would hold a job of that kind and namespace, if one existed
 */
public record ClusterView(
    JobCache cache,
    BooleanSupplier connected,
    Predicate<JobKey> owns,
    BiPredicate<String, String> covers,
    Clock clock) {

  /** The database stores milliseconds, and a finer time would differ from its own copy. */
  Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MILLIS);
  }
}
