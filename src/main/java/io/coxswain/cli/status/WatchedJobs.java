package io.coxswain.cli.status;

import io.coxswain.cache.ChildDecoder;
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
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Keeps the jobs of a namespace, or one job and its pods, current through watches.
 *
 * <p>The watches run on one event loop. The methods block the command's thread, which also does all
 * the printing, so a slow terminal never delays a watch.
 */
final class WatchedJobs implements AutoCloseable {
  private static final Duration REQUEST_TIMEOUT = Duration.ofMinutes(1);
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

  private final ApiServerConnection server;
  private final Context loop;
  private final JobDefaults defaults;
  private final String namespace;
  private final List<WatchedObjects<Job>> jobs = new ArrayList<>();
  private final List<Reflector> watches = new ArrayList<>();
  private final Semaphore changes = new Semaphore(0);
  private final WatchedObjects<ChildResource> pods =
      new WatchedObjects<>(
          pod -> ChildDecoder.read(ChildKind.POD, pod).map(ChildDecoder.DecodedChild::child),
          this::changed);

  /** An empty namespace means all. */
  WatchedJobs(ApiServerConnection server, Context loop, JobDefaults defaults, String namespace) {
    this.server = server;
    this.loop = loop;
    this.defaults = defaults;
    this.namespace = namespace;
  }

  /**
   * Starts watching jobs, and returns after the first list. Kinds that the user may not list are
   * reported to {@code notes}.
   *
   * @param name the job's name, or empty for all jobs
   */
  void followJobs(List<Framework> kinds, String name, Consumer<String> notes)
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
      } else if (!response.notFound()) {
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
  boolean followPods(JobId job) throws InterruptedException {
    // A label value cannot be this long, so the operator has refused the job and it has no pods.
    return job.name().length() > 63
        || follow(
                WatchQuery.of(ChildKind.POD.kind(), job.namespace(), ChildDecoder.FIELDS)
                    .withLabels(Labels.JOB + "=" + job.name()),
                pods)
            .ok();
  }

  List<Job> jobs() {
    return jobs.stream().flatMap(WatchedObjects::stream).sorted(ORDER).toList();
  }

  /**
   * Returns the job, or nothing if it was deleted before it finished. A job that finished and was
   * then deleted is still returned, because a short TTL can remove it between two calls.
   */
  Optional<Job> find(JobId id) {
    return Stream.concat(
            jobs.stream().flatMap(WatchedObjects::stream),
            jobs.stream()
                .flatMap(objects -> objects.lastRemoved().stream())
                .filter(Job::isFinished))
        .filter(job -> job.id().equals(id))
        .findFirst();
  }

  List<ChildResource> pods() {
    return pods.stream().toList();
  }

  /** Reads a job's failure logs from the API server, with the user's own permissions. */
  FailureLogView failureLogs(JobId job) throws InterruptedException {
    FailureLogStore.Result result = await(() -> new FailureLogStore(server).read(job));
    return result.outcome() == FailureLogStore.Outcome.FORBIDDEN
        ? FailureLogView.withheld(
            "You may not get %s in the namespace %s. The role coxswain-logs grants that and pods/log."
                .formatted(FailureLog.KIND.resource(), job.namespace()))
        : FailureLogView.of(result);
  }

  /** Waits until something has changed since the last call. */
  void awaitChange() throws InterruptedException {
    changes.acquire();
    // One step of a job takes several writes. A short pause lets them be printed as one change.
    TimeUnit.MILLISECONDS.sleep(200);
    changes.drainPermits();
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
    changes.release();
  }

  /**
   * Starts a watch if a trial list succeeds. A watch retries for ever, so it would hide a missing
   * CRD or permission.
   */
  private ApiResponse follow(WatchQuery query, ResourceHandler handler)
      throws InterruptedException {
    String path = ApiPaths.collection(query.kind(), query.namespace()) + "?limit=1";
    ApiResponse response = await(() -> server.send(ApiRequest.get(path)));
    if (response.ok() || response.code() == 429) {
      await(() -> watch(query, handler));
      return ApiResponse.of(200, "");
    }
    if (response.notFound() || response.code() == 403) {
      return response;
    }
    throw new StartupException(
        response.code() == 401
            ? server.address() + " does not accept the kubeconfig's credentials; sign in again"
            : "cannot list jobs at " + server.address() + ": " + response.message());
  }

  private <T> T await(Supplier<Future<T>> task) throws InterruptedException {
    Promise<T> done = Promise.promise();
    loop.runOnContext(unused -> task.get().onComplete(done));
    try {
      return done.future()
          .toCompletionStage()
          .toCompletableFuture()
          .get(REQUEST_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw new StartupException(server.address() + " did not list the jobs within a minute", e);
    }
  }
}
