package io.coxswain.operator.autoscale;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import io.coxswain.autoscale.ActivePod;
import io.coxswain.autoscale.Autoscaler;
import io.coxswain.autoscale.ElasticJob;
import io.coxswain.autoscale.ResizeDecision;
import io.coxswain.autoscale.SchedulableNode;
import io.coxswain.cache.JobChange;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.KubernetesEvent;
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
 * Runs the {@link Autoscaler} from a timer, in the one process that leads, and stores each size in
 * its job's status. Whichever process owns the job then adds or retires pods. The event loop owns
 * all state here.
 */
public final class AutoscalerVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(AutoscalerVerticle.class);
  private static final Duration EVERY = Duration.ofSeconds(5);
  private static final Duration RECHECK_RIGHTS = Duration.ofMinutes(1);

  private final ApiServerConnection server;
  private final OperatorContext operator;
  private final StartupChecks preflight;
  private final double maxLoad;
  private final BooleanSupplier leads;
  private final Set<String> elastic = new HashSet<>();

  /** Versions of jobs that are known to have a successor, by UID. */
  private final Map<String, Long> outdated = new HashMap<>();

  private @Nullable ClusterCapacity capacity;
  private boolean busy;
  private Instant checkRightsAt = Instant.EPOCH;
  private boolean rightsTold;
  private boolean refusalTold;

  public AutoscalerVerticle(
      ApiServerConnection server,
      OperatorContext operator,
      StartupChecks preflight,
      double maxLoad,
      BooleanSupplier leads) {
    this.server = server;
    this.operator = operator;
    this.preflight = preflight;
    this.maxLoad = maxLoad;
    this.leads = leads;
  }

  @Override
  public Future<?> start() {
    JobChange.subscribe(vertx, this::note);
    vertx.setPeriodic(EVERY.toMillis(), unused -> tick());
    return Future.succeededFuture();
  }

  @Override
  public Future<?> stop() {
    closeCensus();
    return Future.succeededFuture();
  }

  private void note(JobChange change) {
    Job job = change.job();
    if (change.after() != null && ElasticJob.isElastic(job)) {
      if (elastic.add(job.id().uid()) && capacity == null) {
        tick();
      }
    } else {
      elastic.remove(job.id().uid());
    }
  }

  private void tick() {
    if (elastic.isEmpty() || !leads.getAsBoolean()) {
      closeCensus();
    } else if (!busy) {
      busy = true;
      Future.succeededFuture()
          .compose(unused -> capacity == null ? openCensus() : decide(capacity))
          .onFailure(cause -> LOG.error("The autoscaler failed, and will try again", cause))
          .onComplete(unused -> busy = false);
    }
  }

  private Future<Void> openCensus() {
    if (operator.now().isBefore(checkRightsAt)) {
      return Future.succeededFuture();
    }
    Future<Boolean> nodes = preflight.mayWatch(ApiPaths.NODE);
    Future<Boolean> pods = preflight.mayWatch(ChildKind.POD.kind());
    return Future.all(nodes, pods)
        .onSuccess(
            unused -> {
              if (nodes.result() && pods.result()) {
                capacity = new ClusterCapacity(server, operator.timers(), operator::now);
                capacity.synced().onSuccess(whole -> tick());
                LOG.info("Watching all nodes and pods, to size elastic jobs");
              } else {
                lackRights();
              }
            })
        .onFailure(cause -> LOG.debug("Cannot check the autoscaler's rights yet", cause))
        .otherwiseEmpty()
        .mapEmpty();
  }

  private void lackRights() {
    checkRightsAt = operator.now().plus(RECHECK_RIGHTS);
    if (!rightsTold) {
      rightsTold = true;
      LOG.warn(
          "This account may not watch nodes and the pods of all namespaces, so elastic jobs are not"
              + " resized: new ones stay at min-instance");
    }
  }

  private void closeCensus() {
    if (capacity != null) {
      capacity.close();
      capacity = null;
      LOG.info("No longer watching all nodes and pods");
    }
  }

  private Future<Void> decide(ClusterCapacity cluster) {
    Map<String, Job> jobs = new HashMap<>();
    elastic.forEach(uid -> operator.cache().job(uid).ifPresent(job -> jobs.put(uid, job)));
    outdated
        .entrySet()
        .removeIf(
            old ->
                !jobs.containsKey(old.getKey())
                    || jobs.get(old.getKey()).version() > old.getValue());
    // Until the cache shows the last decision, the room that it gave out would be given again.
    if (!cluster.synced().isComplete() || !outdated.isEmpty()) {
      return Future.succeededFuture();
    }
    List<SchedulableNode> hosts = cluster.hosts();
    Set<String> recovering = cluster.recovering();
    List<ActivePod> pods = cluster.tenants();
    return vertx
        .executeBlocking(
            () ->
                Autoscaler.plan(
                    hosts,
                    recovering,
                    pods,
                    jobs.values().stream().flatMap(job -> ElasticJob.of(job).stream()).toList(),
                    maxLoad))
        .compose(resizes -> storeAll(resizes, jobs));
  }

  /** Shrinks go first. If one fails, no job grows: it may have counted on the room. */
  private Future<Void> storeAll(List<ResizeDecision> resizes, Map<String, Job> jobs) {
    Future<Boolean> roomMade = Future.succeededFuture(true);
    for (ResizeDecision resize :
        resizes.stream().sorted(comparingInt(ResizeDecision::change)).toList()) {
      Job job = requireNonNull(jobs.get(resize.uid()));
      boolean grows = resize.change() > 0;
      roomMade =
          roomMade.compose(
              made ->
                  (made || !grows) && leads.getAsBoolean()
                      ? store(job, resize).map(stored -> made && (stored || grows))
                      : Future.succeededFuture(false));
    }
    return roomMade.mapEmpty();
  }

  /** Past the write window, which takes only the writes of a job's owner. */
  private Future<Boolean> store(Job job, ResizeDecision resize) {
    return server
        .send(StatusWriter.request(job.id(), job.version(), () -> resized(job, resize), ""))
        .onSuccess(response -> noteReply(job, resize, response))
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

  private void noteReply(Job job, ResizeDecision resize, ApiResponse response) {
    if (response.ok() || response.conflict()) {
      outdated.put(job.id().uid(), job.version());
    }
    if (response.ok()) {
      refusalTold = false;
      String news = "%d to %d trainers. %s".formatted(resize.from(), resize.to(), resize.reason());
      LOG.info("{} goes from {}", job.id(), news);
      operator.recordEvent(job.id(), KubernetesEvent.normal("Resized", "From " + news));
    } else if (!response.conflict() && !response.notFound() && !refusalTold) {
      refusalTold = true;
      LOG.warn("Cannot store the size of {}; trying again: {}", job.id(), response.words());
    }
  }
}
