package io.coxswain.status;

import io.coxswain.api.FailureLogView;
import io.coxswain.framework.Defaults;
import io.coxswain.framework.Framework;
import io.coxswain.framework.JobReader;
import io.coxswain.job.Child;
import io.coxswain.job.ChildKind;
import io.coxswain.job.FailureLog;
import io.coxswain.job.Job;
import io.coxswain.job.JobId;
import io.coxswain.job.Labels;
import io.coxswain.job.Words;
import io.coxswain.kube.ApiServer;
import io.coxswain.kube.ChildReader;
import io.coxswain.kube.FailureLogStore;
import io.coxswain.kube.Fields;
import io.coxswain.kube.ListWatch;
import io.coxswain.kube.Query;
import io.coxswain.kube.Reply;
import io.coxswain.kube.Request;
import io.coxswain.kube.Resources;
import io.coxswain.kube.Sink;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.Timers;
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
 * The jobs in a namespace, or those of one name with their pods, kept current by watches. An event
 * loop writes here. The caller's thread waits and reads, so a slow terminal holds up no watch.
 */
public final class LiveJobs implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Fields JOB_FIELDS =
      Fields.of(
          "metadata.generation",
          "metadata.creationTimestamp",
          "metadata.deletionTimestamp",
          "metadata.annotations",
          "spec",
          "status");
  private static final Comparator<Job> ORDER =
      Comparator.<Job, String>comparing(job -> job.id().namespace())
          .thenComparing(job -> job.id().name())
          .thenComparing(job -> job.id().kind().name());

  private final ApiServer server;
  private final Context loop;
  private final Defaults defaults;
  private final String namespace;
  private final List<Shelf<Job>> jobs = new ArrayList<>();
  private final List<ListWatch> watches = new ArrayList<>();
  private final Semaphore changes = new Semaphore(0);
  private final Shelf<Child> pods =
      new Shelf<>(
          pod -> ChildReader.read(ChildKind.POD, pod).map(ChildReader.Found::child), this::changed);

  /** An empty namespace means all. */
  public LiveJobs(ApiServer server, Context loop, Defaults defaults, String namespace) {
    this.server = server;
    this.loop = loop;
    this.defaults = defaults;
    this.namespace = namespace;
  }

  /**
   * Returns once it has every job, and tells of the kinds that the user may not list.
   *
   * @param name empty for all
   */
  public void followJobs(List<Framework> kinds, String name, Consumer<String> notes)
      throws InterruptedException {
    List<String> forbidden = new ArrayList<>();
    for (Framework framework : kinds) {
      Query all = Query.of(framework.kind(), namespace, JOB_FIELDS);
      Shelf<Job> shelf =
          new Shelf<>(job -> Optional.of(JobReader.read(framework, job, defaults)), this::changed);
      Reply reply = follow(name.isEmpty() ? all : all.withFields("metadata.name=" + name), shelf);
      if (reply.ok()) {
        jobs.add(shelf);
      } else if (!reply.notFound()) {
        forbidden.add(framework.kind().plural());
      }
    }
    String refusal =
        "you may not list %s in %s"
            .formatted(Words.anyOf(forbidden), namespace.isEmpty() ? "all namespaces" : namespace);
    if (jobs.isEmpty()) {
      throw new StartupException(
          forbidden.isEmpty()
              ? "the cluster has no CRD for %s; install the CRDs in k8s/crds"
                  .formatted(Words.anyOf(kinds.stream().map(each -> each.kind().name()).toList()))
              : refusal + "; choose another namespace with -n, or ask for a Role");
    }
    if (!forbidden.isEmpty()) {
      notes.accept(refusal + ", so they are left out");
    }
  }

  /** Returns once it has the job's pods, or false if the user may not list them. */
  public boolean followPods(JobId job) throws InterruptedException {
    // No label can hold so long a name, and the operator has refused the job.
    return job.name().length() > 63
        || follow(
                Query.of(ChildKind.POD.kind(), job.namespace(), ChildReader.FIELDS)
                    .withLabels(Labels.JOB + "=" + job.name()),
                pods)
            .ok();
  }

  public List<Job> jobs() {
    return jobs.stream().flatMap(Shelf::stream).sorted(ORDER).toList();
  }

  /** Empty if it was deleted before it ended. A short TTL can take a job between two looks. */
  public Optional<Job> find(JobId id) {
    return Stream.concat(
            jobs.stream().flatMap(Shelf::stream),
            jobs.stream().flatMap(shelf -> shelf.lastRemoved().stream()).filter(Job::isFinished))
        .filter(job -> job.id().equals(id))
        .findFirst();
  }

  public List<Child> pods() {
    return pods.stream().toList();
  }

  /** Asks the API server, with the user's own rights. */
  public FailureLogView failureLogs(JobId job) throws InterruptedException {
    FailureLogStore.Result result = await(() -> new FailureLogStore(server).read(job));
    return result.outcome() == FailureLogStore.Outcome.FORBIDDEN
        ? FailureLogView.withheld(
            "You may not get %s in the namespace %s. The role coxswain-logs grants that and pods/log."
                .formatted(FailureLog.KIND.resource(), job.namespace()))
        : FailureLogView.of(result);
  }

  /** Waits until something has changed since the last call. */
  public void awaitChange() throws InterruptedException {
    changes.acquire();
    // One step in a job's life is several writes, which are best shown together.
    TimeUnit.MILLISECONDS.sleep(200);
    changes.drainPermits();
  }

  @Override
  public void close() {
    loop.runOnContext(unused -> watches.forEach(ListWatch::close));
  }

  private Future<Void> watch(Query query, Sink sink) {
    ListWatch watch = ListWatch.start(server, Timers.on(loop), query, sink);
    watches.add(watch);
    return watch.synced();
  }

  private void changed() {
    changes.release();
  }

  /** A watch retries for ever, so one request goes first to learn whether that has any point. */
  private Reply follow(Query query, Sink sink) throws InterruptedException {
    String path = Resources.collection(query.kind(), query.namespace()) + "?limit=1";
    Reply reply = await(() -> server.send(Request.get(path)));
    if (reply.ok() || reply.code() == 429) {
      await(() -> watch(query, sink));
      return Reply.of(200, "");
    }
    if (reply.notFound() || reply.code() == 403) {
      return reply;
    }
    throw new StartupException(
        reply.code() == 401
            ? server.address() + " does not accept the kubeconfig's credentials; sign in again"
            : "cannot list jobs at " + server.address() + ": " + reply.words());
  }

  private <T> T await(Supplier<Future<T>> task) throws InterruptedException {
    Promise<T> done = Promise.promise();
    loop.runOnContext(unused -> task.get().onComplete(done));
    try {
      return done.future()
          .toCompletionStage()
          .toCompletableFuture()
          .get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw new StartupException(server.address() + " did not list the jobs within a minute", e);
    }
  }
}
