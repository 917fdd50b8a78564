package io.coxswain.operator;

import static java.util.stream.Collectors.joining;

import io.coxswain.cache.ChildDecoder;
import io.coxswain.cache.ChildWatchHandler;
import io.coxswain.cache.JobWatchHandler;
import io.coxswain.cache.ResourceEvent;
import io.coxswain.framework.Framework;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.watch.Reflector;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.kube.watch.WatchQuery;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Labels;
import io.coxswain.model.ResourceKind;
import io.coxswain.operator.scope.SelectedNamespaces;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Runs the watches that fill the cache, and publishes a {@link ResourceEvent} on the event bus for
 * every change to a job or one of its children. The operator's event loop owns its state.
 */
final class WatchVerticle extends VerticleBase {

  private static final Duration RESYNC_INTERVAL = Duration.ofMinutes(5);

  private final ApiServerConnection server;
  private final OperatorContext operator;
  private final OperatorOptions options;
  private final SelectedNamespaces namespaces;
  private final ResourceEventDispatcher events;
  private final Map<ResourceKind, Reflector> watches = new HashMap<>();

  WatchVerticle(
      ApiServerConnection server,
      OperatorContext operator,
      OperatorOptions options,
      SelectedNamespaces namespaces,
      ResourceEventDispatcher events) {
    this.server = server;
    this.operator = operator;
    this.options = options;
    this.namespaces = namespaces;
    this.events = events;
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(RESYNC_INTERVAL.toMillis(), unused -> periodicResync());
    return Future.succeededFuture();
  }

  @Override
  public Future<?> stop() {
    watches.values().forEach(Reflector::close);
    return Future.succeededFuture();
  }

  /** Starts a watch, and completes when the handler has had the first list. */
  Future<Void> watch(WatchQuery query, ResourceHandler handler) {
    return startReflector(query, handler).synced();
  }

  private Reflector startReflector(WatchQuery query, ResourceHandler handler) {
    Reflector watch =
        Reflector.start(server, operator.timers(), query, handler, operator.timings().watches());
    // Passes are skipped while a watch is down, so every job needs one when it recovers.
    watch.onCurrent(this::resyncAll);
    watches.put(query.kind(), watch);
    return watch;
  }

  /**
   * Watches one kind of job. It also completes if the server keeps refusing the list, so that one
   * kind cannot hold up the start for the others.
   */
  Future<Void> watch(Framework framework) {
    JobWatchHandler jobs =
        new JobWatchHandler(operator.cache(), framework, options.defaults(), namespaces::contains);
    namespaces.onMove(jobs::namespacesMoved);
    return startReflector(
            WatchQuery.of(framework.kind(), options.namespace(), JobWatchHandler.FIELDS),
            operator.history().keepingManifests(framework.kind(), jobs))
        .syncedOrRefused();
  }

  /**
   * Watches one kind of child. Most are selected by our label, so that those of other workloads
   * take no memory, however many there are.
   */
  Future<Void> watch(ChildKind kind) {
    String ours =
        options.frameworks().stream()
            .map(framework -> Labels.operatorOf(framework.kind()))
            .collect(joining(",", Labels.OPERATOR + " in (", ")"));
    WatchQuery all = WatchQuery.of(kind.kind(), options.namespace(), ChildDecoder.FIELDS);
    WatchQuery query =
        switch (kind) {
          case POD -> all.withLabels(ours);
          case SERVICE, CONFIG_MAP -> all.withLabels(ours).ofMetadata();
          case AUTOSCALER -> all.ofMetadata();
          case VOLCANO_GROUP, PLUGIN_GROUP ->
              options.childKinds().contains(kind) ? all : all.withLabels(ours);
          case SSH_KEY, CLAIM -> throw new IllegalArgumentException(kind + " is never watched");
        };
    return watch(query, new ChildWatchHandler(operator.cache(), kind));
  }

  /** Watches the selected namespaces, if there is a selector. */
  Future<Void> watchNamespaces() {
    // Another operator may have just written to the jobs of a namespace that moves in.
    namespaces.onMove(moved -> operator.takeover().begin());
    return namespaces
        .query()
        .map(query -> watch(query, namespaces))
        .orElse(Future.succeededFuture());
  }

  void reconnect() {
    watches.values().forEach(Reflector::reconnect);
  }

  /** Returns false while the cache of a kind may be out of date, because its watch is down. */
  boolean isCurrent(ResourceKind kind) {
    Reflector watch = watches.get(kind);
    return watch != null && watch.isCurrent();
  }

  /** Returns why a kind's watch is down, once that has lasted long enough to report. */
  Optional<String> outageOf(ResourceKind kind) {
    return Optional.ofNullable(watches.get(kind)).flatMap(Reflector::outage);
  }

  boolean watches(ResourceKind kind) {
    return watches.containsKey(kind);
  }

  boolean isStuck() {
    return watches.values().stream().anyMatch(Reflector::isStuck);
  }

  void publish(ResourceEvent event) {
    events.dispatch(event);
  }

  void nodeChanged(String name) {
    events.nodeChanged(name);
  }

  void resyncAll() {
    events.resyncAll();
  }

  /** No event should ever be lost, but if one is, its job is stuck only until this runs. */
  private void periodicResync() {
    events.forgetDeletedPodsOfOtherReplicas();
    events.resyncAll();
  }
}
