package io.coxswain.metrics;

import static java.util.Objects.requireNonNull;

import io.coxswain.cache.JobChange;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.history.timeline.Phase;
import io.coxswain.history.timeline.Usage;
import io.coxswain.kube.ThreadOwner;
import io.coxswain.metrics.JobTransition.Cause;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.status.JobState;
import io.coxswain.view.JobView;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Maintains the metrics about jobs. The operator's event loop owns it.
 *
 * <p>Every operator replica sees every change, but only the one that owns the job counts it. A job
 * that merely enters the cache, as all do after a restart, is not counted.
 */
final class JobMetrics {
  /**
   * How long a namespace's series remain after its last job, so that their final values get
   * scraped.
   */
  static final Duration IDLE_SERIES_TTL = Duration.ofHours(1);

  /**
   * How long the series then remain at zero. If the namespace came back with its counters at their
   * old values, a query that looks across the gap would see no increase.
   */
  static final Duration ZEROED_SERIES_TTL = Duration.ofMinutes(10);

  private static final List<Duration> BUCKETS =
      IntStream.of(2, 5, 10, 20, 30, 60, 120, 300, 600, 1_800, 3_600, 14_400)
          .mapToObj(Duration::ofSeconds)
          .toList();

  private final ThreadOwner owner = new ThreadOwner();
  private final MeterRegistry registry;
  private final Predicate<JobKey> owned;
  private final InstantSource clock;
  private final Map<ResourceKind, KindMeters> kinds = new HashMap<>();
  private final Map<JobState, Counter> collected = new EnumMap<>(JobState.class);

  JobMetrics(MeterRegistry registry, Predicate<JobKey> owned, InstantSource clock) {
    this.registry = registry;
    this.owned = owned;
    this.clock = clock;
    for (JobState outcome : List.of(JobState.SUCCEEDED, JobState.FAILED)) {
      collected.put(
          outcome, MetricDefinition.COLLECTED.counter(registry, JobView.displayName(outcome)));
    }
  }

  void changed(JobChange change) {
    assert owner.isCurrent();
    KindMeters kind = kindOf(change.job());
    NamespaceMeters namespace = kind.namespaceOf(change.job());
    Instant now = clock.instant();
    namespace.lastUsed = now;
    namespace.zeroed = false;
    Job before = change.before();
    Job after = change.after();
    if (before != null && after != null && !after.isUnmanaged() && owned.test(after.id().key())) {
      JobTransition transition = new JobTransition(before, after);
      namespace.count(transition);
      kind.count(transition, now);
    }
  }

  /** Counts time that the history has recorded. Without a history, these series do not exist. */
  void used(Job job, Usage usage) {
    assert owner.isCurrent();
    KindMeters kind = kindOf(job);
    NamespaceMeters namespace = kind.namespaceOf(job);
    for (Phase phase : Phase.values()) {
      String[] labels = {job.id().namespace(), kind.framework, phase.text()};
      namespace.addHours(
          MetricDefinition.ACCELERATOR_TIME.counter(registry, labels),
          usage.acceleratorHours().of(phase));
      namespace.addHours(
          MetricDefinition.POD_TIME.counter(registry, labels), usage.podHours().of(phase));
    }
  }

  /** Counts a finished job that the garbage collector has deleted. */
  void collected(Job job) {
    assert owner.isCurrent();
    kindOf(job).namespaceOf(job).deleted.increment();
    requireNonNull(collected.get(job.status().state())).increment();
  }

  /**
   * Recounts the jobs for the gauges, and zeroes and later removes the series of namespaces that
   * have no job.
   */
  void updateGauges(Stream<Job> jobs) {
    assert owner.isCurrent();
    Instant now = clock.instant();
    Map<NamespaceMeters, Map<JobState, Integer>> counts = new HashMap<>();
    Map<NamespaceMeters, Integer> awaitingNode = new HashMap<>();
    jobs.forEach(
        job -> {
          NamespaceMeters namespace = kindOf(job).namespaceOf(job);
          counts
              .computeIfAbsent(namespace, unused -> new EnumMap<>(JobState.class))
              .merge(job.status().state(), 1, Integer::sum);
          if (!job.status().recovery().awaitedNodes().isEmpty()) {
            awaitingNode.merge(namespace, 1, Integer::sum);
          }
        });
    for (KindMeters kind : kinds.values()) {
      for (String name : List.copyOf(kind.namespaces.keySet())) {
        NamespaceMeters namespace = requireNonNull(kind.namespaces.get(name));
        namespace.byState = counts.getOrDefault(namespace, Map.of());
        namespace.awaitingNode = awaitingNode.getOrDefault(namespace, 0);
        if (!counts.containsKey(namespace)) {
          kind.expireIfIdle(name, namespace, now);
        }
      }
    }
  }

  private KindMeters kindOf(Job job) {
    return kinds.computeIfAbsent(job.id().kind(), KindMeters::new);
  }

  /** The meters of one kind of job, over all namespaces. */
  private final class KindMeters {
    final String framework;
    final Map<String, NamespaceMeters> namespaces = new HashMap<>();
    final Map<Cause, Counter> restarts = new EnumMap<>(Cause.class);
    final ReasonCounters reasons;
    final Timer start;
    final Timer recovery;

    KindMeters(ResourceKind kind) {
      framework = FrameworkRegistry.named(kind.name()).orElseThrow().label();
      reasons = new ReasonCounters(registry, framework);
      start = MetricDefinition.TIME_TO_START.histogram(registry, BUCKETS, framework);
      recovery = MetricDefinition.TIME_TO_RECOVER.histogram(registry, BUCKETS, framework);
      for (Cause cause : Cause.values()) {
        restarts.put(
            cause,
            MetricDefinition.RESTARTS.counter(
                registry, framework, cause.name().toLowerCase(Locale.ROOT)));
      }
    }

    NamespaceMeters namespaceOf(Job job) {
      return namespaces.computeIfAbsent(
          job.id().namespace(), name -> new NamespaceMeters(name, framework));
    }

    void expireIfIdle(String name, NamespaceMeters namespace, Instant now) {
      Duration ttl = namespace.zeroed ? ZEROED_SERIES_TTL : IDLE_SERIES_TTL;
      if (!now.isAfter(namespace.lastUsed.plus(ttl))) {
        return;
      }
      namespace.meters.forEach(registry::remove);
      namespaces.remove(name);
      if (!namespace.zeroed) {
        NamespaceMeters atZero = new NamespaceMeters(name, framework);
        atZero.zeroed = true;
        namespaces.put(name, atZero);
      }
    }

    void count(JobTransition transition, Instant now) {
      restarts.forEach((cause, counter) -> counter.increment(transition.restarts(cause)));
      reasons.count(transition);
      transition.startingSince().ifPresent(since -> record(start, since, now));
      transition.recoveringSince().ifPresent(since -> record(recovery, since, now));
    }

    /**
     * The API server's clock may be ahead of ours, and a Timer would discard a negative duration.
     */
    private static void record(Timer timer, Instant since, Instant now) {
      timer.record(since.isAfter(now) ? Duration.ZERO : Duration.between(since, now));
    }
  }

  /** The meters of one kind in one namespace. */
  private final class NamespaceMeters {
    final Set<Meter> meters = new HashSet<>();
    final Counter created;
    final Counter succeeded;
    final Counter failed;
    final Counter restarted;
    final Counter deleted;
    Instant lastUsed = clock.instant();
    boolean zeroed;

    /** Replaced and never modified, because the thread that renders a scrape reads it. */
    volatile Map<JobState, Integer> byState = Map.of();

    volatile int awaitingNode;

    NamespaceMeters(String namespace, String framework) {
      created = MetricDefinition.CREATED.counter(registry, namespace, framework);
      succeeded = MetricDefinition.SUCCEEDED.counter(registry, namespace, framework);
      failed = MetricDefinition.FAILED.counter(registry, namespace, framework);
      restarted = MetricDefinition.RESTARTED.counter(registry, namespace, framework);
      deleted = MetricDefinition.DELETED.counter(registry, namespace, framework);
      Collections.addAll(meters, created, succeeded, failed, restarted, deleted);
      meters.add(
          MetricDefinition.AWAITING_NODE.gauge(registry, () -> awaitingNode, namespace, framework));
      for (JobState state : JobState.values()) {
        meters.add(
            MetricDefinition.JOBS.gauge(
                registry,
                () -> byState.getOrDefault(state, 0),
                namespace,
                framework,
                JobView.displayName(state)));
      }
    }

    void addHours(Counter seconds, double hours) {
      meters.add(seconds);
      seconds.increment(hours * 3600);
    }

    void count(JobTransition transition) {
      created.increment(transition.created() ? 1 : 0);
      succeeded.increment(transition.entered(JobState.SUCCEEDED) ? 1 : 0);
      failed.increment(transition.entered(JobState.FAILED) ? 1 : 0);
      restarted.increment((double) transition.restarts().count());
    }
  }
}
