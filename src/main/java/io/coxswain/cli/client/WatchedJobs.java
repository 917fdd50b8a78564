package io.coxswain.cli.client;

import io.coxswain.cache.ChildDecoder;
import io.coxswain.cli.config.Configuration;
import io.coxswain.framework.Framework;
import io.coxswain.framework.JobDefaults;
import io.coxswain.framework.JobReader;
import io.coxswain.history.FailureLogStore;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.kube.watch.Reflector;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.kube.watch.WatchQuery;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.Labels;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.status.FailureLog;
import io.coxswain.text.Choices;
import io.coxswain.view.FailureLogView;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Keeps the jobs of a namespace, or one job and its pods, current through watches.
 *
 * <p>The watches run on one event loop. The methods block the command's thread, which also does all
 * the printing, so a slow terminal never delays a watch.
 */
public final class WatchedJobs implements AutoCloseable {

  private static final FieldFilter JOB_FIELDS =
      FieldFilter.of(
          "metadata.generation",
          "metadata.creationTimestamp",
          "metadata.deletionTimestamp",
          "metadata.labels",
          "metadata.annotations",
          "spec",
          "status");
  private static final Comparator<Job> ORDER =
      Comparator.<Job, String>comparing(job -> job.id().namespace())
          .thenComparing(job -> job.id().name())
          .thenComparing(job -> job.id().kind().name());

  private final ClusterSession session;
  private final ApiServerConnection server;
  private final Context loop;
  private final JobDefaults defaults;
  private final String namespace;
  private final List<WatchedObjects<Job>> jobs = new ArrayList<>();
  private final List<Reflector> watches = new ArrayList<>();
  private final Semaphore changes = new Semaphore(0);
  private final AtomicLong version = new AtomicLong();
  private final WatchedObjects<ChildResource> pods =
      new WatchedObjects<>(
          pod -> ChildDecoder.read(ChildKind.POD, pod).map(ChildDecoder.DecodedChild::child),
          this::changed);

  /** An empty namespace means all. */
  public WatchedJobs(ClusterSession session, JobDefaults defaults, String namespace) {
    this.session = session;
    this.server = session.server();
    this.loop = session.loop();
    this.defaults = defaults;
    this.namespace = namespace;
  }

  /** Watches the session's namespace, for a command that shows none of the operator's defaults. */
  public WatchedJobs(ClusterSession session) {
    this(session, builtInDefaults(), session.namespace());
  }

  public static JobDefaults builtInDefaults() {
    return Configuration.of(null, Map.of(), Map.of()).defaults();
  }

  /**
   * Starts watching the job of a name, and returns it if it exists. Notes are given only if it does
   * not, since they may say why.
   */
  public Optional<Job> followJob(JobName name, Consumer<String> notes) throws InterruptedException {
    List<String> remarks = new ArrayList<>();
    followJobs(name.kinds(), name.name(), remarks::add);
    Optional<Job> job = single();
    if (job.isEmpty()) {
      remarks.forEach(notes);
    }
    return job;
  }

  /** The only job that is being watched, if there is one. Throws if there are several. */
  public Optional<Job> single() {
    List<Job> found = jobs();
    if (found.size() > 1) {
      throw JobName.ambiguous(found.stream().map(Job::id));
    }
    return found.stream().findFirst();
  }

  /**
   * Starts watching jobs, and returns after the first list. Kinds that the user may not list are
   * reported to {@code notes}.
   *
   * @param name the job's name, or empty for all jobs
   */
  public void followJobs(List<Framework> kinds, String name, Consumer<String> notes)
      throws InterruptedException {
    List<String> forbidden = new ArrayList<>();
    for (Framework framework : kinds) {
      WatchQuery all = WatchQuery.of(framework.kind(), namespace, JOB_FIELDS);
      WatchedObjects<Job> objects =
          new WatchedObjects<>(
              job -> Optional.of(JobReader.read(framework, job, defaults)), this::changed);
      ApiResponse response =
          follow(name.isEmpty() ? all : all.withFields("metadata.name=" + name), objects);
      if (response.ok()) {
        jobs.add(objects);
      } else if (!response.notFound() && (!framework.isOptional() || kinds.size() == 1)) {
        // The refusal comes even if there is no such CRD, which for an optional kind is likely.
        forbidden.add(framework.kind().plural());
      }
    }
    String refusal =
        "you may not list %s in %s"
            .formatted(
                Choices.anyOf(forbidden), namespace.isEmpty() ? "all namespaces" : namespace);
    if (jobs.isEmpty()) {
      throw new StartupException(
          forbidden.isEmpty()
              ? "the cluster has no CRD for %s; install the CRDs in k8s/crds"
                  .formatted(Choices.anyOf(kinds.stream().map(each -> each.kind().name()).toList()))
              : refusal + "; choose another namespace with -n, or ask for a Role");
    }
    if (!forbidden.isEmpty()) {
      notes.accept(refusal + ", so they are left out");
    }
  }

  /**
   * Starts watching a job's pods, and returns after the first list. Returns false if the user may
   * not list pods.
   */
  public boolean followPods(JobId job) throws InterruptedException {
    // A label value cannot be this long, so the operator has refused the job and it has no pods.
    return job.name().length() > 63
        || follow(
                WatchQuery.of(ChildKind.POD.kind(), job.namespace(), ChildDecoder.FIELDS)
                    .withLabels(Labels.JOB + "=" + job.name()),
                pods)
            .ok();
  }

  public List<Job> jobs() {
    return jobs.stream().flatMap(WatchedObjects::stream).sorted(ORDER).toList();
  }

  /**
   * Returns the job, or nothing if it was deleted before it finished. A job that finished and was
   * then deleted is still returned, because a short TTL can remove it between two calls.
   */
  public Optional<Job> find(JobId id) {
    return Stream.concat(
            jobs.stream().flatMap(WatchedObjects::stream),
            jobs.stream()
                .flatMap(objects -> objects.lastRemoved().stream())
                .filter(Job::isFinished))
        .filter(job -> job.id().equals(id))
        .findFirst();
  }

  /** Whether a watch reported the job's deletion, and with it the job's last state. */
  public boolean sawDeletionOf(JobId id) {
    return jobs.stream()
        .flatMap(objects -> objects.lastRemoved().stream())
        .anyMatch(job -> job.id().equals(id));
  }

  public List<ChildResource> pods() {
    return pods.stream().toList();
  }

  /** Asks the API server for a job's pods, since their watch can lag behind the job's. */
  public List<ChildResource> listPods(JobId job) throws InterruptedException {
    String path =
        ApiPaths.collection(ChildKind.POD.kind(), job.namespace())
            + "?labelSelector="
            + ApiPaths.encode(Labels.JOB + "=" + job.name());
    return session
        .require("list the job's pods", ApiRequest.get(path))
        .path("items")
        .valueStream()
        .flatMap(pod -> ChildDecoder.read(ChildKind.POD, pod).stream())
        .map(ChildDecoder.DecodedChild::child)
        .toList();
  }

  /** Reads a job's failure logs from the API server, with the user's own permissions. */
  public FailureLogView failureLogs(JobId job) throws InterruptedException {
    FailureLogStore.Result result = session.await(() -> new FailureLogStore(server).read(job));
    return result.outcome() == FailureLogStore.Outcome.FORBIDDEN
        ? FailureLogView.withheld(
            "You may not get %s in the namespace %s. The role coxswain-logs grants that and pods/log."
                .formatted(FailureLog.KIND.resource(), job.namespace()))
        : FailureLogView.of(result);
  }

  /** Waits until something has changed since the last call. */
  public void awaitChange() throws InterruptedException {
    changes.acquire();
    // One step of a job takes several writes. A short pause lets them be printed as one change.
    TimeUnit.MILLISECONDS.sleep(200);
    changes.drainPermits();
  }

  /** Waits for a change or for {@link #wake}, but no longer than a limit. */
  public void awaitChange(Duration limit) throws InterruptedException {
    if (changes.tryAcquire(limit.toMillis(), TimeUnit.MILLISECONDS)) {
      changes.drainPermits();
    }
  }

  /** Ends a wait for a change. Any thread may call it. */
  public void wake() {
    changes.release();
  }

  /** Rises with each change of a job or a pod. */
  public long version() {
    return version.get();
  }

  @Override
  public void close() {
    loop.runOnContext(unused -> watches.forEach(Reflector::close));
  }

  private Future<Void> watch(WatchQuery query, ResourceHandler handler) {
    Reflector watch = Reflector.start(server, Timers.on(loop), query, handler);
    watches.add(watch);
    return watch.synced();
  }

  private void changed() {
    version.incrementAndGet();
    wake();
  }

  /**
   * Starts a watch if a trial list succeeds. A watch retries for ever, so it would hide a missing
   * CRD or permission.
   */
  private ApiResponse follow(WatchQuery query, ResourceHandler handler)
      throws InterruptedException {
    String path = ApiPaths.collection(query.kind(), query.namespace()) + "?limit=1";
    ApiResponse response = session.await(() -> server.send(ApiRequest.get(path)));
    if (response.ok() || response.code() == 429) {
      session.await(() -> watch(query, handler));
      return ApiResponse.of(200, "");
    }
    if (response.notFound() || response.code() == 403) {
      return response;
    }
    throw session.failure("list jobs", response);
  }
}
