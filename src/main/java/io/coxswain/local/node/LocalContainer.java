package io.coxswain.local.node;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs one container of a pod, and restarts it as its restart policy says. The node's thread owns
 * it. Other threads may read its logs, ask whether it runs, and kill it.
 */
final class LocalContainer implements AutoCloseable {

  private final ContainerLauncher launcher;
  private final Container spec;
  private final boolean init;
  private final RestartBackOff backOff = new RestartBackOff();

  private volatile @Nullable ContainerRun run;
  private volatile @Nullable ContainerRun previousRun;
  private volatile @Nullable ContainerStateTerminated ended;
  private @Nullable ContainerStateTerminated endedBefore;
  private @Nullable ContainerStateWaiting waiting;
  private Instant nextStart = Instant.MIN;
  private int restarts;
  private volatile boolean restartsDisabled;
  private boolean terminating;

  LocalContainer(ContainerLauncher launcher) {
    this.launcher = launcher;
    this.spec = launcher.container();
    this.init = launcher.pod().getSpec().getInitContainers().contains(spec);
  }

  /**
   * Records the container's exit, if there was one. The other methods report the state as of this
   * call, so that one pass sees a consistent state.
   */
  void observe(Instant now) {
    if (run == null || ended != null) {
      return;
    }
    ended = run.termination().orElse(null);
    if (ended != null && !isFinished()) {
      Duration delay = backOff.after(Duration.between(run.startedAt(), now));
      nextStart = now.plus(delay);
      waiting =
          new ContainerStateWaiting(
              "back-off %ds restarting failed container=%s".formatted(delay.toSeconds(), name()),
              "CrashLoopBackOff");
    }
  }

  void startIfDue(Instant now) {
    if (isRunning() || isFinished() || now.isBefore(nextStart)) {
      return;
    }
    try {
      ContainerRun next = launcher.launch(now);
      if (hasStarted()) {
        restarts++;
      }
      previousRun = run;
      run = next;
      endedBefore = ended;
      ended = null;
      waiting = null;
      observe(now);
    } catch (ContainerConfigException e) {
      waiting = new ContainerStateWaiting(e.getMessage(), "CreateContainerConfigError");
      nextStart = now.plus(launcher.node().timings().retryInterval());
    }
  }

  /** Makes the next exit final, whatever the restart policy. */
  void disableRestarts() {
    restartsDisabled = true;
  }

  /** Sends SIGTERM, once. */
  void terminate() {
    if (run != null && !terminating) {
      terminating = true;
      run.terminate();
    }
  }

  /** Sends SIGKILL. Returns false if there was no process to receive it. */
  boolean kill() {
    ContainerRun current = run;
    return current != null && current.kill();
  }

  @Override
  public void close() {
    if (run != null) {
      run.close();
    }
  }

  String name() {
    return spec.getName();
  }

  Optional<ContainerLog> log(boolean previous) {
    ContainerRun current = run;
    // During a back-off, the status shows the run that just ended as lastState. So that run is
    // also the one that --previous means.
    boolean currentIsLast = current != null && current.termination().isPresent() && !isFinished();
    return Optional.ofNullable(previous && !currentIsLast ? previousRun : current)
        .map(ContainerRun::log);
  }

  boolean isSidecar() {
    return init && "Always".equals(spec.getRestartPolicy());
  }

  boolean hasStarted() {
    return run != null;
  }

  boolean isRunning() {
    return hasStarted() && ended == null;
  }

  /** Whether it has ended and will not be restarted. */
  boolean isFinished() {
    ContainerStateTerminated end = ended;
    return end != null && (restartsDisabled || !restartsAfter(end.getExitCode()));
  }

  boolean hasSucceeded() {
    return isFinished() && ended != null && ended.getExitCode() == 0;
  }

  /** For an init container, whether the containers after it may start. */
  boolean allowsNextToStart() {
    return isSidecar() ? hasStarted() : hasSucceeded();
  }

  ContainerStatus status(String reasonBeforeStart) {
    ContainerStateBuilder state = new ContainerStateBuilder();
    ContainerStateTerminated last = endedBefore;
    if (isFinished()) {
      state.withTerminated(ended);
    } else if (run != null && ended == null) {
      state.withNewRunning(LocalPodStatus.timestamp(run.startedAt()));
    } else {
      state.withWaiting(
          waiting != null ? waiting : new ContainerStateWaiting(null, reasonBeforeStart));
      last = ended;
    }
    return new ContainerStatusBuilder()
        .withName(name())
        .withImage(spec.getImage())
        .withImageID("")
        .withState(state.build())
        .withLastState(new ContainerState(null, last, null))
        .withRestartCount(restarts)
        .withStarted(isRunning())
        .withReady((init && !isSidecar()) ? hasSucceeded() : isRunning())
        .build();
  }

  private boolean restartsAfter(int exitCode) {
    return isSidecar()
        || switch (launcher.pod().getSpec().getRestartPolicy()) {
          case "Always" -> exitCode != 0 || !init;
          case "OnFailure" -> exitCode != 0;
          default -> false;
        };
  }
}
