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
 * One container of a pod, through all its restarts. The node's thread owns it; others may read its
 * logs and kill it.
 */
final class LocalContainer implements AutoCloseable {
  private static final Duration CONFIG_RETRY = Duration.ofSeconds(1);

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
  private volatile boolean retired;
  private boolean terminating;

  LocalContainer(ContainerLauncher launcher) {
    this.launcher = launcher;
    this.spec = launcher.container();
    this.init = launcher.pod().getSpec().getInitContainers().contains(spec);
  }

  /** Takes note of an exit. The other methods answer as of this call, so a pass is consistent. */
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
      nextStart = now.plus(CONFIG_RETRY);
    }
  }

  /** From now on an exit is final, whatever the restart policy. */
  void retire() {
    retired = true;
  }

  /** Sends SIGTERM, once. */
  void terminate() {
    if (run != null && !terminating) {
      terminating = true;
      run.terminate();
    }
  }

  /** Sends SIGKILL, and tells whether there was a process to receive it. */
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
    // While a restart is awaited, the status calls the run that has just ended the last one.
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
    return end != null && (retired || !restartsAfter(end.getExitCode()));
  }

  boolean hasSucceeded() {
    return isFinished() && ended != null && ended.getExitCode() == 0;
  }

  /** Of an init container: whether the containers after it may start. */
  boolean letsNextStart() {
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
