package io.coxswain.operator;

import static java.util.stream.Collectors.joining;

import io.coxswain.cache.JobCache;
import io.coxswain.cache.NodeHealthCache;
import io.coxswain.cache.PriorityClassCache;
import io.coxswain.cache.ResourceEvent;
import io.coxswain.cache.ResourceEventBus;
import io.coxswain.framework.Framework;
import io.coxswain.history.History;
import io.coxswain.history.JobRenderer;
import io.coxswain.history.logs.RunLogReader;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.client.PodLogTail;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.operator.autoscale.AutoscalerVerticle;
import io.coxswain.operator.gc.GcVerticle;
import io.coxswain.operator.gc.OtherKindsVerticle;
import io.coxswain.operator.history.ClusterView;
import io.coxswain.operator.history.HistoryRecorder;
import io.coxswain.operator.history.JobHistory;
import io.coxswain.operator.logs.FailureLogClient;
import io.coxswain.operator.reconcile.ReconcileListener;
import io.coxswain.operator.reconcile.ReconcilerRegistry;
import io.coxswain.operator.reconcile.ReconcilerVerticle;
import io.coxswain.operator.reconcile.TakeoverCheck;
import io.coxswain.operator.scope.IncarnationReset;
import io.coxswain.operator.scope.SelectedNamespaces;
import io.coxswain.operator.scope.SelectedNamespacesClient;
import io.coxswain.sharding.Shard;
import io.coxswain.sharding.ShardCoordinator;
import io.coxswain.text.Durations;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Wires the operator together and starts it: it deploys the verticles, checks the cluster, fills
 * the caches, and then joins the other replicas. The operator's event loop owns its state.
 */
public final class Operator extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(Operator.class);
  private static final Duration MAX_START_BACKOFF = Duration.ofSeconds(8);

  private final ApiServerConnection server;
  private final OperatorOptions options;
  private final ShardCoordinator coordinator;
  private final PriorityClassCache priorities = new PriorityClassCache();
  private final NodeHealthCache nodes;
  private final SelectedNamespaces namespaces;
  private final OperatorContext operator;
  private final StartupChecks checks;
  private final FailureLogClient failureLogs;
  private final ReconcilerRegistry reconcilers;
  private final WatchVerticle watcher;
  private final OutageTracker outages;
  private final WatchStarter watchStarter;
  private final Optional<HistoryRecorder> recorder;
  private final Promise<Void> ready = Promise.promise();
  private final List<Consumer<Job>> onCollected = new ArrayList<>();
  private boolean failedStartLogged;
  private int failedStarts;
  private boolean serving;

  /** Creates an operator on a Vert.x that was built with {@link #vertxOptions}. */
  public Operator(
      Vertx vertx,
      ApiServerConnection server,
      OperatorOptions options,
      OperatorTimings timings,
      JobRenderer renderer) {
    Clock clock = Clock.systemUTC();
    Context loop = vertx.getOrCreateContext();
    Timers timers = Timers.on(loop);
    Scheduler scheduler = Scheduler.on(loop);
    this.server = server;
    this.options = options;
    this.nodes = new NodeHealthCache(clock, this::nodeChanged);
    this.namespaces =
        new SelectedNamespaces(options.namespaceSelector(), this::namespaceWatchIsCurrent);
    ApiClient api = new SelectedNamespacesClient(server, namespaces::mayWriteIn);
    FairRequestQueue<JobKey> queue =
        new FairRequestQueue<>(
            api, timers, options.writesInFlight(), JobKey::namespace, this::owns);
    JobCache cache = new JobCache(this::cacheChanged);
    ClusterView cluster =
        new ClusterView(cache, this::podWatchIsCurrent, this::owns, this::covers, clock);
    this.recorder =
        options
            .history()
            .map(
                each ->
                    new HistoryRecorder(
                        new History(vertx, each),
                        cluster,
                        timers,
                        RunLogReader.of(server, timers),
                        renderer));
    this.operator =
        new OperatorContext(
            cache,
            this::currentNodeHealth,
            priorities::view,
            api,
            queue,
            timers,
            clock,
            timings,
            new TakeoverCheck(),
            recorder.map(HistoryRecorder::tracker).orElse(JobHistory.NONE));
    this.checks = new StartupChecks(server, options);
    JobWorker worker = JobWorker.on(vertx);
    this.failureLogs =
        new FailureLogClient(
            api,
            PodLogTail.of(
                server, timers, FailureLogClient.SEARCHED_LINES, FailureLogClient.SEARCHED_BYTES),
            worker);
    IncarnationReset incarnations = new IncarnationReset(operator, this::owns);
    this.reconcilers =
        new ReconcilerRegistry(
            operator,
            scheduler,
            ReconcilerVerticle.launcher(vertx),
            failureLogs,
            worker,
            job -> owns(job) && incarnations.admits(job),
            this::podWatchIsCurrent);
    this.watcher =
        new WatchVerticle(
            server,
            operator,
            options,
            namespaces,
            new ResourceEventDispatcher(
                operator, scheduler, reconcilers, new ResourceEventBus(vertx)::publish));
    this.coordinator =
        new ShardCoordinator(
            server,
            timers,
            System::nanoTime,
            options.leases(),
            "coxswain-" + UUID.randomUUID().toString().substring(24),
            new ShardChangeHandler(operator, watcher),
            timings.leases());
    this.outages = new OutageTracker(options, watcher, coordinator::unservedShards);
    this.watchStarter = new WatchStarter(operator, options, checks, watcher, outages);
  }

  /**
   * Returns options under which one event loop runs every verticle, so that the cache needs no lock
   * and no event changes threads. One loop is enough, because the API server does several times our
   * work for each write and reaches its limit long before we do.
   */
  public static VertxOptions vertxOptions() {
    VertxOptions options =
        new VertxOptions()
            .setEventLoopPoolSize(1)
            .setWorkerPoolSize(1)
            .setInternalBlockingPoolSize(1);
    options.getFileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false);
    return options;
  }

  /** Completes when the caches are full, or fails with a {@link StartupException}. */
  public Future<Void> ready() {
    return ready.future();
  }

  public boolean isServing() {
    return serving;
  }

  /** Returns false while the cache may be out of date, because a watch on jobs or pods is down. */
  public boolean isConnected() {
    return server.isReachable() && podWatchIsCurrent() && outages.jobWatchesAreUp();
  }

  public boolean isStuck() {
    return watcher.isStuck();
  }

  public OutageTracker outages() {
    return outages;
  }

  public JobCache cache() {
    return operator.cache();
  }

  /** Returns empty unless {@code history.url} is set. */
  public Optional<HistoryRecorder> recorder() {
    return recorder;
  }

  /** Adds a listener for each finished job that this process deletes. */
  public void onCollected(Consumer<Job> listener) {
    onCollected.add(listener);
  }

  /** Sets the one listener to passes. Call it before the operator is deployed. */
  public void onPass(ReconcileListener listener) {
    reconcilers.onPass(listener);
  }

  /** Returns whether this process may write to a job now. */
  public boolean owns(JobKey job) {
    return holds(Shard.of(job)) && namespaces.mayWriteIn(job.namespace());
  }

  /** Returns whether this is the one process that runs the autoscaler now. */
  public boolean leads() {
    return holds(Shard.AUTOSCALER);
  }

  /** Returns how many of the {@link #shards} this process serves now. */
  public int shardsHeld() {
    return coordinator.shardsHeld();
  }

  public int shards() {
    return Shard.COUNT;
  }

  @Override
  public Future<?> start() {
    GcVerticle collector =
        new GcVerticle(
            operator,
            options.defaults().retention(),
            this::owns,
            job -> onCollected.forEach(listener -> listener.accept(job)));
    AutoscalerVerticle autoscaler =
        new AutoscalerVerticle(server, operator, checks, options.maxLoad(), this::leads);
    OtherKindsVerticle otherKinds =
        new OtherKindsVerticle(server, operator, options, namespaces, () -> holds(Shard.GC));
    return vertx
        .deployVerticle(collector)
        .compose(unused -> vertx.deployVerticle(otherKinds))
        .compose(unused -> vertx.deployVerticle(autoscaler))
        .compose(unused -> vertx.deployVerticle(watcher))
        .onSuccess(unused -> connect());
  }

  /**
   * Stops writing, and completes once the writes in flight are answered and the shards released.
   */
  public Future<Void> drain() {
    Future<Void> recorded = recorder.map(HistoryRecorder::flush).orElse(Future.succeededFuture());
    serving = false;
    ready.tryFail(new StartupException("stopped before it was ready"));
    return coordinator
        .leave()
        .compose(unused -> operator.queue().drained(job -> true))
        .eventually(() -> recorded)
        .onComplete(unused -> server.beginShutdown());
  }

  private void connect() {
    checks
        .checkCluster()
        .compose(frameworks -> checks.checkLeases().map(frameworks))
        .compose(frameworks -> failureLogs.warnIfUnusable(options.namespace()).map(frameworks))
        .compose(
            frameworks ->
                watchStarter.fillCaches(frameworks, coordinator.leaseHandler(), nodes, priorities))
        .compose(frameworks -> join().map(frameworks))
        .onSuccess(this::serve)
        .onFailure(
            cause -> {
              if (cause instanceof StartupException) {
                ready.tryFail(cause);
              } else if (!ready.future().isComplete()) {
                connectLater(cause);
              }
            });
  }

  private void connectLater(Throwable cause) {
    if (server.isReachable() && !failedStartLogged) {
      failedStartLogged = true;
      LOG.warn("Cannot start yet; trying again: {}", cause.getMessage());
    }
    vertx.setTimer(
        Durations.backOff(++failedStarts, MAX_START_BACKOFF).toMillis(), unused -> connect());
  }

  /**
   * Creates this replica's Lease, unless it has been stopped meanwhile. The caches must be full by
   * now, because other replicas hand shards over as soon as they see the Lease.
   */
  private Future<Void> join() {
    return ready.future().isComplete() ? ready.future() : coordinator.join(options.controllers());
  }

  private void serve(List<Framework> frameworks) {
    if (ready.future().isComplete()) {
      return;
    }
    serving = true;
    recorder.ifPresent(HistoryRecorder::start);
    watcher.resyncAll();
    LOG.info(
        "Serving {} in {} at {}",
        frameworks.stream().map(framework -> framework.kind().name()).collect(joining(", ")),
        options.describeScope(),
        server.address());
    ready.complete();
    options.frameworks().stream()
        .filter(framework -> !frameworks.contains(framework))
        .forEach(watchStarter::awaitCrd);
  }

  private boolean covers(String kind, String namespace) {
    return (options.namespace().isEmpty() || options.namespace().equals(namespace))
        && namespaces.contains(namespace)
        && options.frameworks().stream()
            .map(Framework::kind)
            .anyMatch(each -> each.name().equals(kind) && watcher.isCurrent(each));
  }

  private boolean holds(Shard shard) {
    return serving && coordinator.holds(shard);
  }

  private boolean namespaceWatchIsCurrent() {
    return watcher.isCurrent(ApiPaths.NAMESPACE);
  }

  /** While the node watch is down, nothing is known: a node that was down may have recovered. */
  private NodeHealth currentNodeHealth() {
    return watcher.isCurrent(ApiPaths.NODE) ? nodes.view() : NodeHealth.UNKNOWN;
  }

  private boolean podWatchIsCurrent() {
    return watcher.isCurrent(ChildKind.POD.kind());
  }

  private void cacheChanged(ResourceEvent event) {
    operator.history().changed(event);
    watcher.publish(event);
  }

  private void nodeChanged(String name) {
    watcher.nodeChanged(name);
  }
}
