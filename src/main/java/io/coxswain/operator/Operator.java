package io.coxswain.operator;

import static java.util.stream.Collectors.joining;

import io.coxswain.cache.JobCache;
import io.coxswain.cache.NodeCache;
import io.coxswain.cache.PriorityClassCache;
import io.coxswain.framework.Framework;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.client.PodLogTail;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.kube.watch.WatchQuery;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.model.status.FailureLog;
import io.coxswain.operator.autoscale.AutoscalerVerticle;
import io.coxswain.operator.gc.GcVerticle;
import io.coxswain.operator.logs.FailureLogClient;
import io.coxswain.operator.reconcile.ReconcileListener;
import io.coxswain.operator.reconcile.ReconcilerRegistry;
import io.coxswain.operator.reconcile.TakeoverCheck;
import io.coxswain.sharding.Shard;
import io.coxswain.sharding.ShardCoordinator;
import io.coxswain.text.Durations;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the verticles in the order that they depend on each other, and stops them. */
public final class Operator extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(Operator.class);
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(8);
  private static final Duration NEW_KINDS_EVERY = Duration.ofSeconds(5);

  private final ApiServerConnection server;
  private final OperatorOptions options;
  private final ShardCoordinator coordinator;
  private final PriorityClassCache priorities = new PriorityClassCache();
  private final NodeCache nodes;
  private final OperatorContext operator;
  private final StartupChecks preflight;
  private final FailureLogClient failureLogs;
  private final ReconcilerRegistry reconcilers;
  private final WatchVerticle watcher;
  private final OutageTracker outages;
  private final Promise<Void> ready = Promise.promise();
  private final List<Consumer<Job>> onCollected = new ArrayList<>();
  private final Set<String> told = new HashSet<>();
  private int failedStarts;
  private boolean serving;

  /** The Vert.x must have been made with {@link #vertxOptions}. */
  public Operator(Vertx vertx, ApiServerConnection server, OperatorOptions options) {
    Clock clock = Clock.systemUTC();
    Timers timers = Timers.on(vertx.getOrCreateContext());
    this.server = server;
    this.options = options;
    this.nodes = new NodeCache(clock, this::nodeChanged);
    FairRequestQueue<JobKey> queue =
        new FairRequestQueue<>(server, timers, options.writesInFlight(), this::owns);
    this.operator =
        new OperatorContext(
            new JobCache(),
            this::nodesInSight,
            priorities::view,
            server,
            queue,
            timers,
            clock,
            new TakeoverCheck());
    this.preflight = new StartupChecks(server, options);
    this.failureLogs =
        new FailureLogClient(
            server, PodLogTail.of(server, timers, FailureLog.MAX_LINES, FailureLog.MAX_BYTES));
    this.reconcilers =
        new ReconcilerRegistry(vertx, operator, failureLogs, this::owns, this::seesPods);
    this.watcher = new WatchVerticle(server, operator, options, reconcilers);
    this.coordinator =
        new ShardCoordinator(
            server,
            timers,
            System::nanoTime,
            options.leases(),
            "coxswain-" + UUID.randomUUID().toString().substring(24),
            new ShardChangeHandler(operator, watcher));
    this.outages = new OutageTracker(options, watcher, coordinator::unservedShards);
  }

  /**
   * One event loop runs every verticle, so the cache needs no lock and no event changes threads.
   * The API server, which does several times our work for each write, is the limit long before it.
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

  public boolean isStuck() {
    return watcher.isStuck();
  }

  public OutageTracker outages() {
    return outages;
  }

  public JobCache cache() {
    return operator.cache();
  }

  /** How many jobs have a verticle in this process. */
  public int reconciling() {
    return reconcilers.count();
  }

  /** Hears of each finished job that this process deletes. */
  public void onCollected(Consumer<Job> listener) {
    onCollected.add(listener);
  }

  /** Tells one listener of each pass. Call it before the operator is deployed. */
  public void onPass(ReconcileListener listener) {
    reconcilers.onPass(listener);
  }

  /** Whether this process may write to a job now. */
  public boolean owns(JobKey job) {
    return serving && coordinator.holds(Shard.of(job));
  }

  /** Whether this is the one process that runs the autoscaler now. */
  public boolean leads() {
    return serving && coordinator.holds(Shard.AUTOSCALER);
  }

  /** How many of the {@link #shards} this process serves now. */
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
        new AutoscalerVerticle(server, operator, preflight, options.maxLoad(), this::leads);
    return vertx
        .deployVerticle(collector)
        .compose(unused -> vertx.deployVerticle(autoscaler))
        .compose(unused -> vertx.deployVerticle(watcher))
        .onSuccess(unused -> connect());
  }

  /** Stops writing, and completes when its writes are answered and its shards released. */
  public Future<Void> drain() {
    serving = false;
    ready.tryFail(new StartupException("stopped before it was ready"));
    return coordinator
        .leave()
        .compose(unused -> operator.queue().settled(job -> true))
        .onComplete(unused -> server.leave());
  }

  private void connect() {
    preflight
        .check(List.of())
        .compose(frameworks -> preflight.checkLeases().map(frameworks))
        .compose(frameworks -> failureLogs.warnIfUnusable(options.namespace()).map(frameworks))
        .compose(this::fillCaches)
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
    if (server.isReachable() && told.add("cannot start")) {
      LOG.warn("Cannot start yet; trying again: {}", cause.getMessage());
    }
    vertx.setTimer(
        Durations.backOff(++failedStarts, LONGEST_RETRY).toMillis(), unused -> connect());
  }

  private Future<List<Framework>> fillCaches(List<Framework> frameworks) {
    Future<Boolean> seesNodes = preflight.mayWatch(ApiPaths.NODE);
    Future<Boolean> seesPriorities =
        options.groupKind().isPresent()
            ? preflight.mayWatch(ApiPaths.PRIORITY_CLASS)
            : Future.succeededFuture(false);
    return Future.all(seesNodes, seesPriorities)
        // First, so that any peer which writes after the lists below has been seen.
        .compose(unused -> watcher.watch(options.leases().query(), coordinator.sink()))
        .compose(
            unused -> {
              List<Future<Void>> lists = new ArrayList<>();
              frameworks.forEach(framework -> lists.add(watcher.watch(framework)));
              options.childKinds().forEach(kind -> lists.add(watcher.watch(kind)));
              if (seesNodes.result()) {
                lists.add(watcher.watch(WatchQuery.of(ApiPaths.NODE, "", NodeCache.FIELDS), nodes));
              } else {
                LOG.warn("This account may not watch nodes, so lost-node-timeout has no effect");
              }
              if (seesPriorities.result()) {
                lists.add(
                    watcher.watch(
                        WatchQuery.of(ApiPaths.PRIORITY_CLASS, "", PriorityClassCache.FIELDS),
                        priorities));
              }
              return Future.all(lists).map(frameworks);
            });
  }

  /** Only with full caches, since peers hand shards over as soon as they see the Lease. */
  private Future<Void> join() {
    return ready.future().isComplete() ? ready.future() : coordinator.join(options.duties());
  }

  private void serve(List<Framework> frameworks) {
    if (ready.future().isComplete()) {
      return;
    }
    serving = true;
    watcher.wakeAll();
    LOG.info(
        "Serving {} in {} at {}",
        frameworks.stream().map(framework -> framework.kind().name()).collect(joining(", ")),
        options.namespace().isEmpty() ? "all namespaces" : "the namespace " + options.namespace(),
        server.address());
    ready.complete();
    options.frameworks().stream()
        .filter(framework -> !frameworks.contains(framework))
        .forEach(this::awaitCrd);
  }

  private void awaitCrd(Framework framework) {
    vertx.setTimer(
        NEW_KINDS_EVERY.toMillis(),
        timer ->
            preflight
                .installed(List.of(framework))
                .compose(
                    found ->
                        found.isEmpty()
                            ? Future.failedFuture("not installed")
                            : preflight.check(framework))
                .onComplete(
                    check ->
                        outages.setRefused(
                            framework.kind(), check.cause() instanceof StartupException))
                .compose(unused -> watcher.watch(framework))
                .onSuccess(unused -> LOG.info("Serving {} too", framework.kind().name()))
                .onFailure(
                    cause -> {
                      if (cause instanceof StartupException
                          && told.add(String.valueOf(cause.getMessage()))) {
                        LOG.error(
                            "Not serving {}: {}", framework.kind().name(), cause.getMessage());
                      }
                      awaitCrd(framework);
                    }));
  }

  /** A node that was last seen down may have come back unseen. */
  private NodeHealth nodesInSight() {
    return watcher.sees(ApiPaths.NODE) ? nodes.view() : NodeHealth.UNKNOWN;
  }

  private boolean seesPods() {
    return watcher.sees(ChildKind.POD.kind());
  }

  private void nodeChanged(String name) {
    watcher.nodeChanged(name);
  }
}
