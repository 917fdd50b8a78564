package io.coxswain.operator;

import static java.util.Comparator.comparing;

import io.coxswain.job.Job;
import io.coxswain.job.Retention;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The finished jobs that the administrator's rules or their own will have deleted, and when. */
final class Expiries {
  private record Entry(Instant time, String uid) {}

  private static final Comparator<Entry> EARLIEST =
      comparing(Entry::time).thenComparing(Entry::uid);

  private final Retention retention;
  private final NavigableSet<Entry> byExpiry = new TreeSet<>(EARLIEST);
  private final Map<String, NavigableSet<Entry>> byNamespace = new HashMap<>();

  Expiries(Retention retention) {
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
    Stream<Entry> expired = byExpiry.stream().takeWhile(entry -> !entry.time().isAfter(now));
    Stream<Entry> surplus =
        byNamespace.values().stream()
            .flatMap(
                ages ->
                    ages.stream().limit(Math.max(0, ages.size() - retention.maxPerNamespace())));
    return Stream.concat(expired, surplus)
        .map(Entry::uid)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  Optional<Instant> nextAfter(Instant now) {
    return Optional.ofNullable(byExpiry.ceiling(new Entry(now.plusNanos(1), ""))).map(Entry::time);
  }

  private Optional<Entry> expiryOf(Job job) {
    return retention.expiryOf(job).map(time -> new Entry(time, job.id().uid()));
  }

  private Optional<Entry> ageOf(Job job) {
    return retention.counts(job)
        ? job.status().finishedAt().map(time -> new Entry(time, job.id().uid()))
        : Optional.empty();
  }
}
