package io.coxswain.operator.autoscale;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import io.coxswain.autoscale.ActivePod;
import io.coxswain.autoscale.Autoscaler;
import io.coxswain.autoscale.ElasticJob;
import io.coxswain.autoscale.ResizeDecision;
import io.coxswain.autoscale.SchedulableNode;
import io.coxswain.cache.JobChange;
import io.coxswain.cache.ResourceEventBus;
import io.coxswain.kube.ThreadOwner;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.status.KubernetesEvent;
import io.coxswain.model.status.ScaleStatus;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.StartupChecks;
import io.coxswain.operator.reconcile.StatusWriter;
import io.coxswain.text.Json;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs the {@link Autoscaler} on a timer, in the one replica that leads, and stores each new size
 * in its job's status. The replica that owns the job then adds or retires pods. The operator's
 * event loop owns all state here.
 */
public final class AutoscalerVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(AutoscalerVerticle.class);

  private static final Duration PERMISSION_RECHECK_INTERVAL = Duration.ofMinutes(1);

  private final ThreadOwner owner = new ThreadOwner();
  private final ApiServerConnection server;
  private final OperatorContext operator;
  private final StartupChecks checks;
  private final double maxLoad;
  private final BooleanSupplier leads;
  private final Set<String> elasticUids = new HashSet<>();

  /** The cached versions that the server is known to have replaced, by the UID of the job. */
  private final Map<String, Long> outdated = new HashMap<>();

  /** Null unless there is an elastic job to size, because watching every pod is expensive. */
  private @Nullable ClusterCapacity capacity;

  private boolean busy;
  private Instant checkPermissionsAt = Instant.EPOCH;
  private boolean missingPermissionsLogged;
  private boolean refusalLogged;

  public AutoscalerVerticle(
      ApiServerConnection server,
      OperatorContext operator,
      StartupChecks checks,
      double maxLoad,
      BooleanSupplier leads) {
    this.server = server;
    this.operator = operator;
    this.checks = checks;
    this.maxLoad = maxLoad;
    this.leads = leads;
  }

  @Override
  public Future<?> start() {
    ResourceEventBus.subscribeToJobChanges(vertx, this::jobChanged);
    vertx.setPeriodic(operator.timings().autoscalerInterval().toMillis(), unused -> tick());
    return Future.succeededFuture();
  }

  @Override
  public Future<?> stop() {
    stopWatchingCapacity();
    return Future.succeededFuture();
  }

  private void jobChanged(JobChange change) {
    assert owner.isCurrent();
    Job job = change.job();
    if (change.after() != null && ElasticJob.isElastic(job)) {
      if (elasticUids.add(job.id().uid()) && capacity == null) {
        tick();
      }
    } else {
      elasticUids.remove(job.id().uid());
    }
  }

  private void tick() {
    assert owner.isCurrent();
    if (elasticUids.isEmpty() || !leads.getAsBoolean()) {
      stopWatchingCapacity();
    } else if (!busy) {
      busy = true;
      Future.succeededFuture()
          .compose(unused -> capacity == null ? startWatchingCapacity() : decide(capacity))
          .onFailure(cause -> LOG.error("The autoscaler failed, and will try again", cause))
          .onComplete(unused -> busy = false);
    }
  }

  private Future<Void> startWatchingCapacity() {
    if (operator.now().isBefore(checkPermissionsAt)) {
      return Future.succeededFuture();
    }
    Future<Boolean> nodes = checks.mayWatch(ApiPaths.NODE);
    Future<Boolean> pods = checks.mayWatch(ChildKind.POD.kind());
    return Future.all(nodes, pods)
        .onSuccess(
            unused -> {
              if (nodes.result() && pods.result()) {
                capacity =
                    new ClusterCapacity(
                        server, operator.timers(), operator.timings().watches(), operator::now);
                capacity.synced().onSuccess(synced -> tick());
                LOG.info("Watching all nodes and pods, to size elastic jobs");
              } else {
                permissionsMissing();
              }
            })
        .onFailure(cause -> LOG.debug("Cannot check the autoscaler's rights yet", cause))
        .otherwiseEmpty()
        .mapEmpty();
  }

  private void permissionsMissing() {
    checkPermissionsAt = operator.now().plus(PERMISSION_RECHECK_INTERVAL);
    if (!missingPermissionsLogged) {
      missingPermissionsLogged = true;
      LOG.warn(
          "This account may not watch nodes and the pods of all namespaces, so elastic jobs are not"
              + " resized: new ones stay at min-instance");
    }
  }

  private void stopWatchingCapacity() {
    if (capacity != null) {
      capacity.close();
      capacity = null;
      LOG.info("No longer watching all nodes and pods");
    }
  }

  private Future<Void> decide(ClusterCapacity cluster) {
    Map<String, Job> jobs = new HashMap<>();
    elasticUids.forEach(uid -> operator.cache().job(uid).ifPresent(job -> jobs.put(uid, job)));
    outdated
        .entrySet()
        .removeIf(
            old ->
                !jobs.containsKey(old.getKey())
                    || jobs.get(old.getKey()).version() > old.getValue());
    // Wait until the cache shows the last decision, or the same capacity would be given out twice.
    if (!cluster.synced().isComplete() || !outdated.isEmpty()) {
      return Future.succeededFuture();
    }
    List<SchedulableNode> nodes = cluster.nodes();
    Set<String> recovering = cluster.recovering();
    List<ActivePod> pods = cluster.pods();
    return vertx
        .executeBlocking(
            () ->
                Autoscaler.plan(
                    nodes,
                    recovering,
                    pods,
                    jobs.values().stream().flatMap(job -> ElasticJob.of(job).stream()).toList(),
                    maxLoad))
        .compose(resizes -> storeAll(resizes, jobs));
  }

  /**
   * Stores the shrinks first. If one fails, no job grows, since it may rely on the freed capacity.
   */
  private Future<Void> storeAll(List<ResizeDecision> resizes, Map<String, Job> jobs) {
    Future<Boolean> shrinksStored = Future.succeededFuture(true);
    for (ResizeDecision resize :
        resizes.stream().sorted(comparingInt(ResizeDecision::change)).toList()) {
      Job job = requireNonNull(jobs.get(resize.uid()));
      boolean grows = resize.change() > 0;
      shrinksStored =
          shrinksStored.compose(
              shrunk ->
                  (shrunk || !grows) && leads.getAsBoolean()
                      ? store(job, resize).map(stored -> shrunk && (stored || grows))
                      : Future.succeededFuture(false));
    }
    return shrinksStored.mapEmpty();
  }

  /** Bypasses the request queue, which sends only the writes of jobs that this replica owns. */
  private Future<Boolean> store(Job job, ResizeDecision resize) {
    return operator
        .api()
        .send(StatusWriter.request(job.id(), job.version(), () -> resized(job, resize), ""))
        .onSuccess(response -> handleResponse(job, resize, response))
        .map(ApiResponse::ok);
  }

  private JsonNode resized(Job job, ResizeDecision resize) {
    Instant now = operator.now().truncatedTo(ChronoUnit.SECONDS);
    ScaleStatus scale =
        job.status()
            .recovery()
            .scaleOrUnset()
            .after(new ScaleStatus.Change(now, resize.from(), resize.to(), resize.reason()));
    ObjectNode status = Json.MAPPER.valueToTree(job.status());
    status.withObjectProperty("coxswain").set("scale", Json.MAPPER.valueToTree(scale));
    return status;
  }

  private void handleResponse(Job job, ResizeDecision resize, ApiResponse response) {
    assert owner.isCurrent();
    if (response.ok() || response.conflict()) {
      outdated.put(job.id().uid(), job.version());
    }
    if (response.ok()) {
      refusalLogged = false;
      String change =
          "%d to %d trainers. %s".formatted(resize.from(), resize.to(), resize.reason());
      LOG.info("{} goes from {}", job.id(), change);
      operator.recordEvent(job.id(), KubernetesEvent.normal("Resized", "From " + change));
    } else if (response.wasSent()
        && !response.conflict()
        && !response.notFound()
        && !refusalLogged) {
      refusalLogged = true;
      LOG.warn("Cannot store the size of {}; trying again: {}", job.id(), response.message());
    }
  }
}
