package io.coxswain.operator.gc;

import static java.util.Comparator.comparing;

import io.coxswain.kube.ThreadOwner;
import io.coxswain.model.FinishedJob;
import io.coxswain.model.RetentionPolicy;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Works out which finished jobs are due for deletion, because their TTL has run out or their
 * namespace has too many. The operator's event loop owns it.
 */
final class ExpirySchedule {
  /**
   * A job's place in the schedule. Times are stored in whole seconds, so the resourceVersion orders
   * the jobs of the same second.
   */
  private record Entry(Instant time, long version, String uid) {
    Entry(Instant time, FinishedJob job) {
      this(time, job.version(), job.id().uid());
    }
  }

  private static final Comparator<Entry> EARLIEST =
      comparing(Entry::time).thenComparingLong(Entry::version).thenComparing(Entry::uid);

  private final ThreadOwner owner = new ThreadOwner();
  private final RetentionPolicy retention;
  private final NavigableSet<Entry> byExpiry = new TreeSet<>(EARLIEST);
  private final Map<String, NavigableSet<Entry>> byNamespace = new HashMap<>();

  ExpirySchedule(RetentionPolicy retention) {
    this.retention = retention;
  }

  /** Adds a job, and returns whether any rule may delete it some day. */
  boolean add(FinishedJob job) {
    assert owner.isCurrent();
    expiryOf(job).ifPresent(byExpiry::add);
    ageOf(job)
        .ifPresent(
            age ->
                byNamespace
                    .computeIfAbsent(job.id().namespace(), unused -> new TreeSet<>(EARLIEST))
                    .add(age));
    return expiryOf(job).isPresent() || ageOf(job).isPresent();
  }

  void remove(FinishedJob job) {
    assert owner.isCurrent();
    expiryOf(job).ifPresent(byExpiry::remove);
    ageOf(job)
        .ifPresent(
            age ->
                byNamespace.computeIfPresent(
                    job.id().namespace(),
                    (unused, ages) -> ages.remove(age) && ages.isEmpty() ? null : ages));
  }

  /** Returns whether the schedule has this very version of a job. */
  boolean contains(FinishedJob job) {
    return expiryOf(job).map(byExpiry::contains).orElse(false)
        || ageOf(job)
            .map(
                age ->
                    byNamespace
                        .getOrDefault(job.id().namespace(), new TreeSet<>(EARLIEST))
                        .contains(age))
            .orElse(false);
  }

  /**
   * Returns the UIDs of the jobs that have expired, or are the oldest in a namespace with too many.
   */
  Set<String> due(Instant now) {
    assert owner.isCurrent();
    Set<String> due =
        byExpiry.stream()
            .takeWhile(entry -> !entry.time().isAfter(now))
            .map(Entry::uid)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    byNamespace.values().forEach(ages -> due.addAll(surplusOf(ages, due)));
    return due;
  }

  /** Expired jobs are deleted anyway, so they do not count towards the namespace's limit. */
  private List<String> surplusOf(NavigableSet<Entry> ages, Set<String> expired) {
    int limit = retention.maxPerNamespace();
    if (ages.size() <= limit) {
      return List.of();
    }
    List<String> staying =
        ages.stream().map(Entry::uid).filter(uid -> !expired.contains(uid)).toList();
    return staying.subList(0, Math.max(0, staying.size() - limit));
  }

  Optional<Instant> nextAfter(Instant now) {
    return Optional.ofNullable(byExpiry.ceiling(new Entry(now.plusNanos(1), 0, "")))
        .map(Entry::time);
  }

  private Optional<Entry> expiryOf(FinishedJob job) {
    return retention.expiryOf(job).map(time -> new Entry(time, job));
  }

  private Optional<Entry> ageOf(FinishedJob job) {
    return retention.counts(job) ? Optional.of(new Entry(job.finishedAt(), job)) : Optional.empty();
  }
}
