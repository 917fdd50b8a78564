package io.coxswain.local.node;

import io.coxswain.local.host.FileTrees;
import io.coxswain.local.node.volume.PodVolumes;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one pod as a kubelet would, from its init containers to its final deletion. The node's
 * thread owns it.
 */
final class LocalPod implements AutoCloseable {
  /** Linux holds a closed connection for up to a minute in FIN-WAIT-2, and another in TIME-WAIT. */
  private static final Duration MAX_PORT_WAIT = Duration.ofSeconds(130);

  private final Pod spec;
  private final NodeContext node;
  private final Path directory;
  private final PodVolumes volumes;
  private final List<LocalContainer> inits;
  private final List<LocalContainer> mains;
  private final Instant startTime = Instant.now();

  private @Nullable LocalPodStatus lastWritten;
  private @Nullable Instant stoppingSince;
  private @Nullable Instant waitingForPortSince;
  private boolean deadlineExceeded;
  private boolean deleted;

  LocalPod(Pod pod, NodeContext node) {
    this.spec = pod;
    this.node = node;
    this.directory = node.directory().resolve("pods").resolve(pod.getMetadata().getUid());
    this.volumes = new PodVolumes(pod, node, directory);
    this.inits = containers(pod.getSpec().getInitContainers());
    this.mains = containers(pod.getSpec().getContainers());
  }

  /** Starts or stops whichever containers are due, and writes the pod's status if it changed. */
  void sync(Pod current, Instant now) {
    all().forEach(container -> container.observe(now));
    boolean deleting = current.getMetadata().getDeletionTimestamp() != null;
    if (stoppingSince == null && !workHasEnded() && isPastDeadline(current, now)) {
      deadlineExceeded = true;
    }
    if (deleting || deadlineExceeded || workHasEnded()) {
      stop(gracePeriod(current), now);
    } else if (volumes.setUp(now) && !waitsForPort(now)) {
      startContainers(now);
    }
    if (hasEnded()) {
      releasePorts();
    }
    volumes.refresh(current);
    writeStatus(current, now);
    if (deleting && !deleted && !isRunning()) {
      finishDeletion();
    }
  }

  boolean is(String namespace, String name) {
    return spec.getMetadata().getNamespace().equals(namespace)
        && spec.getMetadata().getName().equals(name);
  }

  /** May be called from any thread. */
  boolean isRunning() {
    return all().anyMatch(LocalContainer::isRunning);
  }

  /** May be called from any thread. */
  Optional<LocalContainer> container(String name) {
    return all().filter(container -> container.name().equals(name)).findAny();
  }

  /**
   * Sends SIGKILL to every container, and returns whether any was running. May be called from any
   * thread.
   */
  boolean kill() {
    return all().map(LocalContainer::kill).reduce(false, Boolean::logicalOr);
  }

  @Override
  public void close() {
    all().forEach(LocalContainer::close);
    releasePorts();
    FileTrees.delete(directory);
  }

  private boolean isPastDeadline(Pod current, Instant now) {
    Long seconds = current.getSpec().getActiveDeadlineSeconds();
    return seconds != null && Duration.between(startTime, now).toSeconds() >= seconds;
  }

  /**
   * Whether the pod must wait until its port can be bound again. A replica that restarts alone
   * cannot take another port, because its running peers expect this one.
   */
  private boolean waitsForPort(Instant now) {
    String name = spec.getMetadata().getName();
    Optional<Integer> port =
        isRunning()
            ? Optional.empty()
            : node.ports().blockedPort(spec.getMetadata().getNamespace(), name);
    if (port.isEmpty()) {
      waitingForPortSince = null;
      return false;
    }
    if (waitingForPortSince == null) {
      waitingForPortSince = now;
      node.listener()
          .notice(
              "%s waits for port %d, which its last run left in TIME-WAIT. That takes about a minute"
                  .formatted(name, port.get()));
    }
    return now.isBefore(waitingForPortSince.plus(MAX_PORT_WAIT));
  }

  private void releasePorts() {
    node.ports().release(spec.getMetadata().getNamespace(), spec.getMetadata().getName());
  }

  private void startContainers(Instant now) {
    for (LocalContainer init : inits) {
      init.startIfDue(now);
      if (!init.allowsNextToStart()) {
        return;
      }
    }
    mains.forEach(main -> main.startIfDue(now));
  }

  /** Stops the containers. Sidecars are stopped last, within the same grace period. */
  private void stop(long graceSeconds, Instant now) {
    if (stoppingSince == null) {
      stoppingSince = now;
    }
    boolean overdue = now.minusSeconds(graceSeconds).isAfter(stoppingSince);
    boolean working = all().anyMatch(container -> container.isRunning() && !container.isSidecar());
    for (LocalContainer container : all().toList()) {
      container.disableRestarts();
      if (overdue) {
        container.kill();
      } else if (!(working && container.isSidecar())) {
        container.terminate();
      }
    }
  }

  private boolean workHasEnded() {
    return mains.stream().allMatch(LocalContainer::isFinished)
        || inits.stream().anyMatch(init -> init.isFinished() && !init.hasSucceeded());
  }

  private boolean isInitialized() {
    return inits.stream().allMatch(LocalContainer::allowsNextToStart);
  }

  private boolean hasEnded() {
    return !isRunning() && (stoppingSince != null || workHasEnded());
  }

  private String phase() {
    if (hasEnded()) {
      boolean succeeded =
          !deadlineExceeded && mains.stream().allMatch(LocalContainer::hasSucceeded);
      return succeeded ? "Succeeded" : "Failed";
    }
    return mains.stream().allMatch(LocalContainer::hasStarted) ? "Running" : "Pending";
  }

  private void writeStatus(Pod current, Instant now) {
    LocalPodStatus status =
        new LocalPodStatus(
            phase(),
            deadlineExceeded && hasEnded(),
            isInitialized(),
            statuses(inits),
            statuses(mains));
    if (!status.equals(lastWritten)) {
      // The write carries the resourceVersion, so it cannot land on a later pod of the same name.
      Pod updated =
          new PodBuilder(current)
              .withStatus(status.mergeInto(current.getStatus(), startTime, now))
              .build();
      node.client().resource(updated).updateStatus();
      lastWritten = status;
    }
  }

  private List<ContainerStatus> statuses(List<LocalContainer> containers) {
    String waitingFor = inits.isEmpty() ? "ContainerCreating" : "PodInitializing";
    return containers.stream().map(container -> container.status(waitingFor)).toList();
  }

  private void finishDeletion() {
    node.client()
        .raw(
            ChildApiPaths.of(spec),
            "DELETE",
            new DeleteOptionsBuilder()
                .withGracePeriodSeconds(0L)
                .withNewPreconditions(null, spec.getMetadata().getUid())
                .build());
    deleted = true;
  }

  private Stream<LocalContainer> all() {
    return Stream.concat(inits.stream(), mains.stream());
  }

  private static long gracePeriod(Pod pod) {
    Long requested = pod.getMetadata().getDeletionGracePeriodSeconds();
    long seconds = requested != null ? requested : pod.getSpec().getTerminationGracePeriodSeconds();
    return Math.min(seconds, Integer.MAX_VALUE);
  }

  private List<LocalContainer> containers(List<Container> containers) {
    return containers.stream()
        .map(
            container ->
                new LocalContainer(
                    new ContainerLauncher(spec, container, node, volumes, directory)))
        .toList();
  }
}
