package io.coxswain.http;

import io.coxswain.cache.ChildDecoder.DecodedChild;
import io.coxswain.cache.JobCache;
import io.coxswain.cache.ResourceEventBus;
import io.coxswain.fixture.JobScenario;
import io.coxswain.history.History;
import io.coxswain.history.HistoryOptions;
import io.coxswain.history.HistoryUrl;
import io.coxswain.history.logs.RunLogReader;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.client.Kubeconfig;
import io.coxswain.kube.client.PodLogTail;
import io.coxswain.model.Job;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.operator.Operator;
import io.coxswain.text.Durations;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs the HTTP server over a cache that the test fills directly. It covers cases that a real
 * cluster would make slow, such as 10,000 jobs, or hard to cause, such as a stuck watch.
 */
public final class TestHttpServer implements AutoCloseable {
  final AtomicBoolean ready = new AtomicBoolean(true);
  final AtomicBoolean connected = new AtomicBoolean(true);
  final AtomicBoolean stuck = new AtomicBoolean();

  /** The log that the kubelets serve for each pod, by its name. */
  final Map<String, String> podLogs = new ConcurrentHashMap<>();

  private final PodLogTail logs =
      (namespace, pod, container, previous) ->
          Future.succeededFuture(
              ApiResponse.of(podLogs.containsKey(pod) ? 200 : 404, podLogs.getOrDefault(pod, "")));
  private final Vertx vertx = Vertx.vertx(Operator.vertxOptions());
  private final Context loop = vertx.getOrCreateContext();
  private final JobCache cache = new JobCache(new ResourceEventBus(vertx)::publish);
  private final ApiClient api;
  private final boolean needsToken;
  private final HttpTimings timings;
  private final Optional<History> history;
  private HttpVerticle verticle;
  private String deployment;

  /** Starts a server that requires no token. */
  public TestHttpServer() {
    this(null, false);
  }

  /**
   * Starts a server that requires tokens, and reviews them with the credentials in this kubeconfig.
   */
  TestHttpServer(Path kubeconfig) {
    this(kubeconfig, true);
  }

  TestHttpServer(Path kubeconfig, boolean needsToken) {
    this(kubeconfig, needsToken, HttpTimings.DEFAULT);
  }

  TestHttpServer(Path kubeconfig, boolean needsToken, HttpTimings timings) {
    this(kubeconfig, needsToken, timings, null);
  }

  /**
   * Starts a server that also serves a history, which {@code RecordedJobs} can fill. The kubeconfig
   * and the history may be null.
   */
  public TestHttpServer(Path kubeconfig, boolean needsToken, HttpTimings timings, HistoryUrl url) {
    this.needsToken = needsToken;
    this.timings = timings;
    // Without a cluster, every list is empty.
    api =
        kubeconfig == null
            ? request -> Future.succeededFuture(ApiResponse.of(200, "{}"))
            : ApiServerConnection.connect(vertx, new Kubeconfig(kubeconfig));
    history =
        Optional.ofNullable(url)
            .map(
                each ->
                    new History(
                        vertx,
                        new HistoryOptions(
                            each, Durations.NEVER, Long.MAX_VALUE, Duration.ZERO, false)));
    listen(0);
  }

  public URI page() {
    return verticle.page();
  }

  public Context loop() {
    return loop;
  }

  JobCache cache() {
    return cache;
  }

  Router routes() {
    return newVerticle(0).createRouter(vertx, new JobEventStream(Timers.on(loop), Duration.ZERO));
  }

  public void put(List<Job> jobs) {
    onLoop(() -> jobs.forEach(cache::put));
  }

  void put(Job... jobs) {
    put(List.of(jobs));
  }

  /** Puts a scenario's job and its pods into the cache. */
  void show(JobScenario scenario) {
    Job job = scenario.job();
    put(job);
    onLoop(
        () ->
            scenario
                .pods()
                .forEach(
                    pod -> cache.remember(new DecodedChild(job.id().key(), scenario.pod(pod), 1))));
  }

  void remove(Job job) {
    onLoop(() -> cache.remove(job.id().uid()));
  }

  /** Stops the server, runs the task, and starts the server again on the same port. */
  void whileStopped(Runnable task) {
    vertx.undeploy(deployment).await();
    task.run();
    listen(page().getPort());
  }

  public void onLoop(Runnable task) {
    CompletableFuture.runAsync(task, step -> loop.runOnContext(unused -> step.run())).join();
  }

  @Override
  public void close() {
    vertx.close().await();
    history.ifPresent(History::close);
  }

  private void listen(int port) {
    verticle = newVerticle(port);
    deployment = vertx.deployVerticle(verticle).await();
  }

  private HttpVerticle newVerticle(int port) {
    return new HttpVerticle(
        HttpOptions.resolve("127.0.0.1", port, needsToken),
        new HttpBackend(
            cache,
            RetentionPolicy.KEEP_ALL,
            api,
            ready::get,
            connected::get,
            stuck::get,
            List::of,
            new RunLogReader(logs),
            history),
        request -> request.response().putHeader("content-type", "text/plain").end("# none"),
        timings);
  }
}
