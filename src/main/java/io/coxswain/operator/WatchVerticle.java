package io.coxswain.operator;

import static java.util.stream.Collectors.joining;

import io.coxswain.cache.ChildDecoder;
import io.coxswain.cache.JobCache;
import io.coxswain.cache.JobChange;
import io.coxswain.cache.JobWatchHandler;
import io.coxswain.framework.Framework;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.watch.Reflector;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.kube.watch.WatchQuery;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.JobKey;
import io.coxswain.model.Labels;
import io.coxswain.model.ResourceKind;
import io.coxswain.operator.reconcile.ReconcilerRegistry;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.DeliveryOptions;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fills the cache from the API server, and tells each job's reconciler when its part changes. */
final class WatchVerticle extends VerticleBase implements JobCache.Listener {
  private static final DeliveryOptions LOCAL =
      new DeliveryOptions().setLocalOnly(true).setCodecName(JobChange.CODEC.name());
  private static final Duration RESYNC = Duration.ofMinutes(5);

  private final ApiServerConnection server;
  private final OperatorContext operator;
  private final OperatorOptions options;
  private final ReconcilerRegistry reconcilers;
  private final Map<ResourceKind, Reflector> watches = new HashMap<>();
  private final Set<JobKey> changedJobs = new LinkedHashSet<>();
  private final Set<String> changedNodes = new HashSet<>();
  private boolean flushing;

  WatchVerticle(
      ApiServerConnection server,
      OperatorContext operator,
      OperatorOptions options,
      ReconcilerRegistry reconcilers) {
    this.server = server;
    this.operator = operator;
    this.options = options;
    this.reconcilers = reconcilers;
  }

  @Override
  public Future<?> start() {
    vertx.eventBus().registerCodec(JobChange.CODEC);
    operator.cache().listen(this);
    vertx.setPeriodic(RESYNC.toMillis(), unused -> resync());
    return Future.succeededFuture();
  }

  @Override
  public Future<?> stop() {
    watches.values().forEach(Reflector::close);
    return Future.succeededFuture();
  }

  /** Completes when the sink has had the first list. */
  Future<Void> watch(WatchQuery query, ResourceHandler handler) {
    return begin(query, handler).synced();
  }

  private Reflector begin(WatchQuery query, ResourceHandler handler) {
    Reflector watch = Reflector.start(server, operator.timers(), query, handler);
    watch.onCurrent(this::wakeAll);
    watches.put(query.kind(), watch);
    return watch;
  }

  /** A kind whose list the server keeps refusing must not hold up the start for the others. */
  Future<Void> watch(Framework framework) {
    return begin(
            WatchQuery.of(framework.kind(), options.namespace(), JobWatchHandler.FIELDS),
            new JobWatchHandler(operator.cache(), framework, options.defaults()))
        .settled();
  }

  /** The label keeps other people's pods out of our memory, however many there are. */
  Future<Void> watch(ChildKind kind) {
    String ours =
        options.frameworks().stream()
            .map(framework -> Labels.operatorOf(framework.kind()))
            .collect(joining(",", Labels.OPERATOR + " in (", ")"));
    WatchQuery all = WatchQuery.of(kind.kind(), options.namespace(), ChildDecoder.FIELDS);
    WatchQuery query =
        switch (kind) {
          case POD -> all.withLabels(ours);
          case SERVICE -> all.withLabels(ours).ofMetadata();
          case AUTOSCALER -> all.ofMetadata();
          case VOLCANO_GROUP, PLUGIN_GROUP -> all;
        };
    return watch(query, operator.cache().sinkOf(kind));
  }

  void reconnect() {
    watches.values().forEach(Reflector::reconnect);
  }

  /** False while what is known of a kind may be out of date, because its watch is down. */
  boolean sees(ResourceKind kind) {
    Reflector watch = watches.get(kind);
    return watch != null && watch.isCurrent();
  }

  /** Why a kind's watch has been down for a while. */
  Optional<String> outageOf(ResourceKind kind) {
    return Optional.ofNullable(watches.get(kind)).flatMap(Reflector::outage);
  }

  boolean watches(ResourceKind kind) {
    return watches.containsKey(kind);
  }

  boolean isStuck() {
    return watches.values().stream().anyMatch(Reflector::isStuck);
  }

  /** Gives verticles to the jobs that have just become ours, and retires those of the others. */
  void wakeAll() {
    operator.cache().jobs().forEach(job -> childrenChanged(job.id().key()));
  }

  /** Covers a lost message, and lets go of the departed pods that another replica has judged. */
  private void resync() {
    List<Job> others =
        operator.cache().jobs().filter(job -> !reconcilers.serves(job.id())).toList();
    others.forEach(job -> operator.cache().forget(operator.cache().children(job.id().key())));
    wakeAll();
  }

  @Override
  public void jobChanged(@Nullable Job before, @Nullable Job after) {
    JobChange change = new JobChange(before, after);
    vertx.eventBus().publish(JobChange.ADDRESS, change, LOCAL);
    JobId id = change.job().id();
    if (before != null && (after == null || after.generation() != before.generation())) {
      // What is queued was planned for a spec that no longer holds.
      context.runOnContext(unused -> operator.queue().withdraw(id.key()));
    }
    if (after == null) {
      reconcilers.wake(id);
    } else {
      childrenChanged(id.key());
    }
  }

  @Override
  public void childrenChanged(JobKey job) {
    changedJobs.add(job);
    flushSoon();
  }

  void nodeChanged(String name) {
    changedNodes.add(name);
    flushSoon();
  }

  /** Events that arrive together wake a job once. */
  private void flushSoon() {
    if (!flushing) {
      flushing = true;
      context.runOnContext(unused -> flush());
    }
  }

  private void flush() {
    flushing = false;
    if (!changedNodes.isEmpty()) {
      // One node's change can end a partition, which concerns the pods of all that are down.
      changedNodes.addAll(operator.nodes().get().down().keySet());
      changedJobs.addAll(operator.cache().jobsWithPodsOn(changedNodes));
      changedNodes.clear();
    }
    List<JobKey> jobs = List.copyOf(changedJobs);
    changedJobs.clear();
    jobs.forEach(key -> operator.cache().job(key).ifPresent(job -> reconcilers.wake(job.id())));
  }
}
