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

/** The life of one pod, from its init containers to its final delete. The node's thread owns it. */
final class LocalPod implements AutoCloseable {
  /**
   * Linux holds a closed connection for up to a minute in FIN-WAIT-2, and one more in TIME-WAIT.
   */
  private static final Duration LONGEST_WAIT_FOR_PORT = Duration.ofSeconds(130);

  private final Pod spec;
  private final NodeContext machine;
  private final Path directory;
  private final PodVolumes volumes;
  private final List<LocalContainer> inits;
  private final List<LocalContainer> mains;
  private final Instant startTime = Instant.now();

  private @Nullable LocalPodStatus reported;
  private @Nullable Instant stoppingSince;
  private @Nullable Instant waitingForPortSince;
  private boolean deadlineExceeded;
  private boolean deleted;

  LocalPod(Pod pod, NodeContext machine) {
    this.spec = pod;
    this.machine = machine;
    this.directory = machine.directory().resolve("pods").resolve(pod.getMetadata().getUid());
    this.volumes = new PodVolumes(pod, machine, directory);
    this.inits = containers(pod.getSpec().getInitContainers());
    this.mains = containers(pod.getSpec().getContainers());
  }

  /** Takes whatever steps are due, and reports the result. */
  void sync(Pod current, Instant now) {
    all().forEach(container -> container.observe(now));
    boolean deleting = current.getMetadata().getDeletionTimestamp() != null;
    if (stoppingSince == null && !workHasEnded() && isPastDeadline(current, now)) {
      deadlineExceeded = true;
    }
    if (deleting || deadlineExceeded || workHasEnded()) {
      stop(gracePeriod(current), now);
    } else if (volumes.setUp(now) && !waitsForPort(now)) {
      advance(now);
    }
    if (hasEnded()) {
      releasePorts();
    }
    report(current, now);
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

  /** Sends SIGKILL to every container, and tells whether any ran. May be called from any thread. */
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

  /** A replica that restarts alone must listen where its running peers expect it. */
  private boolean waitsForPort(Instant now) {
    String name = spec.getMetadata().getName();
    Optional<Integer> port =
        isRunning()
            ? Optional.empty()
            : machine.ports().lingering(spec.getMetadata().getNamespace(), name);
    if (port.isEmpty()) {
      waitingForPortSince = null;
      return false;
    }
    if (waitingForPortSince == null) {
      waitingForPortSince = now;
      machine
          .observer()
          .notice(
              "%s waits for port %d, which its last run left in TIME-WAIT. That takes about a minute"
                  .formatted(name, port.get()));
    }
    return now.isBefore(waitingForPortSince.plus(LONGEST_WAIT_FOR_PORT));
  }

  private void releasePorts() {
    machine.ports().release(spec.getMetadata().getNamespace(), spec.getMetadata().getName());
  }

  private void advance(Instant now) {
    for (LocalContainer init : inits) {
      init.startIfDue(now);
      if (!init.letsNextStart()) {
        return;
      }
    }
    mains.forEach(main -> main.startIfDue(now));
  }

  /** Sidecars outlive the containers they serve, within the same grace period. */
  private void stop(long graceSeconds, Instant now) {
    if (stoppingSince == null) {
      stoppingSince = now;
    }
    boolean overdue = now.minusSeconds(graceSeconds).isAfter(stoppingSince);
    boolean working = all().anyMatch(container -> container.isRunning() && !container.isSidecar());
    for (LocalContainer container : all().toList()) {
      container.retire();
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
    return inits.stream().allMatch(LocalContainer::letsNextStart);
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

  private void report(Pod current, Instant now) {
    LocalPodStatus report =
        new LocalPodStatus(
            phase(),
            deadlineExceeded && hasEnded(),
            isInitialized(),
            statuses(inits),
            statuses(mains));
    if (!report.equals(reported)) {
      // The write carries the resourceVersion, so it cannot land on a later pod of the same name.
      Pod updated =
          new PodBuilder(current)
              .withStatus(report.over(current.getStatus(), startTime, now))
              .build();
      machine.client().resource(updated).updateStatus();
      reported = report;
    }
  }

  private List<ContainerStatus> statuses(List<LocalContainer> containers) {
    String waitingFor = inits.isEmpty() ? "ContainerCreating" : "PodInitializing";
    return containers.stream().map(container -> container.status(waitingFor)).toList();
  }

  private void finishDeletion() {
    machine
        .client()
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
                    new ContainerLauncher(spec, container, machine, volumes, directory)))
        .toList();
  }
}
