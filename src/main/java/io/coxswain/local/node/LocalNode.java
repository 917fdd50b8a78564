package io.coxswain.local.node;

import io.coxswain.local.controlplane.ControlPlane;
import io.coxswain.local.controlplane.ControlPlaneCredentials;
import io.coxswain.local.host.SearchPath;
import io.coxswain.local.node.volume.PersistentVolumeStore;
import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClientFactory;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Acts as the scheduler, the kubelet and the garbage collector of a cluster with one machine.
 *
 * <p>One thread, {@code local-node}, owns all pods. It makes a pass over them whenever something
 * changes, and also at a short interval, so a step that fails is retried by the next pass.
 */
public final class LocalNode implements AutoCloseable {
  public static final String NAME = "local";

  private static final Logger LOG = LoggerFactory.getLogger(LocalNode.class);

  private static final long IDLE_POLL_MILLIS = 50;

  private final Vertx vertx;
  private final KubernetesClient client;
  private final NodeContext context;
  private final SharedIndexInformer<Pod> informer;
  private final OwnerGarbageCollector collector;
  private final Map<String, LocalPod> podsByUid = new ConcurrentHashMap<>();
  private final Semaphore changes = new Semaphore(0);
  private volatile CompletableFuture<Void> loop = CompletableFuture.completedFuture(null);
  private volatile boolean closing;

  private LocalNode(
      ControlPlane plane,
      PersistentVolumeStore volumes,
      SearchPath path,
      NodeListener listener,
      NodeTimings timings) {
    // Without a file cache, Vert.x needs no temporary directory.
    FileSystemOptions files = new FileSystemOptions().setClassPathResolvingEnabled(false);
    vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setFileSystemOptions(files));
    client =
        new KubernetesClientBuilder()
            .withConfig(plane.clientConfig())
            .withHttpClientFactory(new Vertx5HttpClientFactory(vertx))
            .build();
    context =
        new NodeContext(
            client,
            plane.directory().resolve("node"),
            volumes,
            path,
            listener,
            timings,
            changes::release);
    informer = client.pods().inAnyNamespace().runnableInformer(0);
    collector = new OwnerGarbageCollector(client);
  }

  /**
   * Registers the node with the control plane, and runs its pods until it is closed.
   *
   * @param path where to look for the commands of containers
   */
  public static LocalNode start(
      ControlPlane plane, PersistentVolumeStore volumes, SearchPath path, NodeListener listener) {
    return start(plane, volumes, path, listener, NodeTimings.DEFAULT);
  }

  public static LocalNode start(
      ControlPlane plane,
      PersistentVolumeStore volumes,
      SearchPath path,
      NodeListener listener,
      NodeTimings timings) {
    LocalNode node = new LocalNode(plane, volumes, path, listener, timings);
    try {
      node.register(plane.credentials());
      return node;
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  /**
   * Sends SIGKILL to a pod's containers, to simulate a crash. Returns false if none was running.
   */
  public boolean kill(String namespace, String pod) {
    return find(namespace, pod).map(LocalPod::kill).orElse(false);
  }

  /** Waits until no container runs, or until the time is up. */
  public void awaitIdle(Duration limit) throws InterruptedException {
    Instant deadline = Instant.now().plus(limit);
    while (podsByUid.values().stream().anyMatch(LocalPod::isRunning)
        && Instant.now().isBefore(deadline)) {
      TimeUnit.MILLISECONDS.sleep(IDLE_POLL_MILLIS);
    }
  }

  /** Kills what still runs and waits until it is gone. */
  @Override
  public void close() {
    closing = true;
    changes.release();
    try {
      loop.join();
    } finally {
      podsByUid.values().forEach(LocalPod::kill);
      podsByUid.values().forEach(LocalPod::close);
      client.close();
      vertx.close().toCompletionStage().toCompletableFuture().join();
    }
  }

  private void register(ControlPlaneCredentials credentials) {
    int logPort = KubeletLogServer.start(vertx, credentials, this::find);
    client.resource(NodeManifest.of(NAME, logPort, Instant.now())).create();
    informer.addEventHandler(new PodChangeHandler());
    informer.run();
    collector.start();
    loop = CompletableFuture.runAsync(this::run, task -> new Thread(task, "local-node").start());
  }

  private void run() {
    try {
      while (!closing) {
        if (changes.tryAcquire(
            context.timings().syncInterval().toMillis(), TimeUnit.MILLISECONDS)) {
          changes.drainPermits();
        }
        pass(informer.getStore().list());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void pass(List<Pod> pods) {
    // Deleted pods go first, because a replacement of the same name needs their ports.
    tryStep("remove deleted pods", () -> removeAllBut(pods));
    for (Pod pod : pods) {
      tryStep("run pod " + pod.getMetadata().getName(), () -> sync(pod));
    }
    tryStep("collect orphans", () -> collector.sweep(pods));
  }

  private void removeAllBut(List<Pod> pods) {
    Set<String> present =
        pods.stream().map(pod -> pod.getMetadata().getUid()).collect(Collectors.toSet());
    for (String uid : List.copyOf(podsByUid.keySet())) {
      if (!present.contains(uid)) {
        Optional.ofNullable(podsByUid.remove(uid)).ifPresent(LocalPod::close);
      }
    }
  }

  private void sync(Pod pod) {
    String node = pod.getSpec().getNodeName();
    if (NAME.equals(node)) {
      podsByUid
          .computeIfAbsent(pod.getMetadata().getUid(), uid -> new LocalPod(pod, context))
          .sync(pod, Instant.now());
    } else if (node == null && pod.getSpec().getSchedulingGates().isEmpty()) {
      bind(pod);
    }
  }

  private void bind(Pod pod) {
    client.raw(
        ChildApiPaths.of(pod) + "/binding",
        "POST",
        new BindingBuilder()
            .withNewMetadata()
            .withName(pod.getMetadata().getName())
            .withUid(pod.getMetadata().getUid())
            .endMetadata()
            .withNewTarget()
            .withName(NAME)
            .endTarget()
            .build());
  }

  private Optional<LocalPod> find(String namespace, String name) {
    return podsByUid.values().stream().filter(pod -> pod.is(namespace, name)).findAny();
  }

  private void tryStep(String what, Runnable step) {
    if (closing) {
      return;
    }
    try {
      step.run();
    } catch (KubernetesClientException e) {
      // A conflict or a missing object only means that the informer's cache was stale.
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT
          && e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
        context.notice("The node cannot " + what + ", and will keep trying: " + e.getMessage());
      }
    } catch (RuntimeException e) {
      LOG.warn("The node cannot {}", what, e);
    }
  }

  /** Starts a pass whenever the informer sees a pod change. */
  private final class PodChangeHandler implements ResourceEventHandler<Pod> {
    @Override
    public void onAdd(Pod pod) {
      changes.release();
    }

    @Override
    public void onUpdate(Pod before, Pod after) {
      changes.release();
    }

    @Override
    public void onDelete(Pod pod, boolean finalStateUnknown) {
      changes.release();
    }
  }
}
