package io.coxswain.operator.gc;

import static java.util.Comparator.comparing;

import io.coxswain.model.Job;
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

/** The finished jobs that the administrator's rules or their own will have deleted, and when. */
final class ExpirySchedule {
  /** Times are stored in whole seconds, so the job's resourceVersion orders those of one second. */
  private record Entry(Instant time, long version, String uid) {
    Entry(Instant time, Job job) {
      this(time, job.version(), job.id().uid());
    }
  }

  private static final Comparator<Entry> EARLIEST =
      comparing(Entry::time).thenComparingLong(Entry::version).thenComparing(Entry::uid);

  private final RetentionPolicy retention;
  private final NavigableSet<Entry> byExpiry = new TreeSet<>(EARLIEST);
  private final Map<String, NavigableSet<Entry>> byNamespace = new HashMap<>();

  ExpirySchedule(RetentionPolicy retention) {
    this.retention = retention;
  }

  /** Returns whether the job is one that may be deleted some day. */
  boolean add(Job job) {
    expiryOf(job).ifPresent(byExpiry::add);
    ageOf(job)
        .ifPresent(
            age ->
                byNamespace
                    .computeIfAbsent(job.id().namespace(), unused -> new TreeSet<>(EARLIEST))
                    .add(age));
    return expiryOf(job).isPresent() || ageOf(job).isPresent();
  }

  void remove(Job job) {
    expiryOf(job).ifPresent(byExpiry::remove);
    ageOf(job)
        .ifPresent(
            age ->
                byNamespace.computeIfPresent(
                    job.id().namespace(),
                    (unused, ages) -> ages.remove(age) && ages.isEmpty() ? null : ages));
  }

  /** Whether the schedule is up to date with this version of a job. */
  boolean holds(Job job) {
    return expiryOf(job).map(byExpiry::contains).orElse(false)
        || ageOf(job)
            .map(
                age ->
                    byNamespace
                        .getOrDefault(job.id().namespace(), new TreeSet<>(EARLIEST))
                        .contains(age))
            .orElse(false);
  }

  /** The UIDs of the jobs that have expired, or are the oldest of too many in their namespace. */
  Set<String> due(Instant now) {
    Set<String> due =
        byExpiry.stream()
            .takeWhile(entry -> !entry.time().isAfter(now))
            .map(Entry::uid)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    byNamespace.values().forEach(ages -> due.addAll(surplusOf(ages, due)));
    return due;
  }

  /** Expired jobs are deleted anyway, so they take up none of the namespace's limit. */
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

  private Optional<Entry> expiryOf(Job job) {
    return retention.expiryOf(job).map(time -> new Entry(time, job));
  }

  private Optional<Entry> ageOf(Job job) {
    return retention.counts(job)
        ? job.status().finishedAt().map(time -> new Entry(time, job))
        : Optional.empty();
  }
}
