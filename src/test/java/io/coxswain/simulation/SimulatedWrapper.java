package io.coxswain.simulation;

import io.coxswain.model.Labels;
import io.coxswain.model.observed.WrapperCommand;
import io.coxswain.model.observed.WrapperCommand.Action;
import io.coxswain.model.observed.WrapperState;
import io.coxswain.text.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Simulates a pod that restarts in place: its wrapper, the command file that lags behind the
 * annotation, and the kubelet that restarts the container. Each attempt that the pod joins has a
 * {@link PodTruth} of its own, so the invariants are those of new pods.
 */
final class SimulatedWrapper {
  private static final int MAX_FILE_LAG_MILLIS = 6000;
  private static final long BACK_OFF_RESET_MILLIS = 600_000;

  private final VirtualClock time;
  private final SimulatedKubelets kubelets;

  /** The pod, as part of the attempt that it last joined. */
  PodTruth pod;

  int restarts;
  ObjectNode lastExit;

  /** The pod has a final phase, or is about to get one. */
  boolean hasEnded;

  private WrapperCommand annotation;
  private WrapperCommand file;
  private boolean up;
  private boolean hasRunProgram;
  private boolean stopping;
  private long startedAt;
  private String startTime;
  private int backOffSeconds;
  private PodTruth currentLog;
  private PodTruth previousLog;

  SimulatedWrapper(VirtualClock time, SimulatedKubelets kubelets, PodTruth pod, JsonNode object) {
    this.time = time;
    this.kubelets = kubelets;
    this.pod = pod;
    annotation = file = commandOf(object);
  }

  static boolean isIn(JsonNode pod) {
    return pod.at("/metadata/annotations").has(Labels.WRAPPED_CONTAINERS);
  }

  /** The run whose log a kubelet would serve, or null if no program has written to it. */
  PodTruth logOf(boolean previous) {
    return previous ? previousLog : currentLog;
  }

  void onChange(JsonNode object) {
    if (!commandOf(object).equals(annotation)) {
      annotation = commandOf(object);
      after(
          time.delay(MAX_FILE_LAG_MILLIS),
          () -> {
            file = annotation;
            obey();
          });
    }
  }

  void startLater() {
    after(time.delay(8000), this::startContainer);
  }

  /** The container exits, because its program has or because the wrapper gives up. */
  void exit(int code, String reason, String message) {
    ObjectNode state = kubelets.terminated(code);
    state
        .withObjectProperty("terminated")
        .put("startedAt", startTime)
        .put("reason", reason)
        .put("message", message);
    up = false;
    kubelets.reportContainers(pod, state, false);
    hasEnded |= code == 0 || kubelets.isTerminating(pod);
    if (hasEnded) {
      kubelets.reportPhaseLater(pod, code);
    } else {
      after(time.delay(2000), () -> restartAfter(state));
    }
  }

  private void restartAfter(ObjectNode exit) {
    lastExit = exit;
    previousLog = currentLog;
    int delay = time.millis() - startedAt > BACK_OFF_RESET_MILLIS ? 0 : backOffSeconds;
    backOffSeconds = Math.min(300, Math.max(10, delay * 2));
    // A kubelet may also fail to restart a container for good, as when its image has gone.
    boolean stuck = kubelets.hasFaults() && time.chance(2);
    if (delay > 0 || stuck) {
      ObjectNode state = Json.object();
      state
          .putObject("waiting")
          .put("reason", stuck ? "ImagePullBackOff" : "CrashLoopBackOff")
          .put("message", stuck ? "" : "back-off " + delay + "s restarting failed container");
      kubelets.reportContainers(pod, state, false);
    }
    if (!stuck) {
      after(
          delay * 1000L,
          () -> {
            restarts++;
            startContainer();
          });
    }
  }

  private void startContainer() {
    startedAt = time.millis();
    startTime = time.timestamp(0);
    currentLog = null;
    hasRunProgram = stopping = false;
    if (pod.job.lacksShell) {
      exit(128, "StartError", "exec: \"/bin/sh\": no such file or directory");
      return;
    }
    up = true;
    ObjectNode state = Json.object();
    state.putObject("running").put("startedAt", startTime);
    kubelets.reportContainers(pod, state, true);
    obey();
  }

  private void obey() {
    if (!up || file.run() != restarts) {
      return;
    }
    if (file.is(Action.START) && !hasRunProgram) {
      hasRunProgram = true;
      currentLog = pod;
      checkStartOfProgram();
      kubelets.startProgram(pod);
    } else if (file.is(Action.STOP) && !stopping) {
      stopping = true;
      stopProgram();
    }
  }

  /** Now and then a program is stuck in a driver, where not even SIGKILL ends it. */
  private void stopProgram() {
    int run = restarts;
    if (!hasRunProgram) {
      kubelets.stop(pod, WrapperState.STOPPED_CODE);
    } else if (!(kubelets.hasFaults() && time.chance(3))) {
      after(
          time.delay((int) file.graceSeconds() * 1000),
          () -> {
            if (restarts == run && pod.running) {
              kubelets.stop(pod, WrapperState.STOPPED_CODE);
            }
          });
    }
  }

  private void checkStartOfProgram() {
    Invariant.NO_RERUN.require(
        pod.firstRanAt == Long.MAX_VALUE && file.attempt() == pod.incarnation.attempt(),
        "a program started twice, or with the wrong attempt",
        pod,
        file);
    for (PodTruth other : pod.job.existingPods()) {
      Invariant.NO_OVERLAP.require(
          !other.running
              || other.incarnation.attempt() == file.attempt()
              || (other.late && other.wrapper == null),
          "a program started beside one of another attempt",
          pod,
          other);
    }
  }

  /** Whether the pod's restart in place has not got as far as a running wrapper. */
  boolean isDown() {
    return !up;
  }

  private void after(long millis, Runnable step) {
    time.after(
        millis,
        () -> {
          boolean nodeWorks = pod.node.isEmpty() || kubelets.isAlive(pod.node);
          if (!pod.gone && !hasEnded && nodeWorks && !kubelets.isTerminating(pod)) {
            step.run();
          }
        });
  }

  private static WrapperCommand commandOf(JsonNode pod) {
    return WrapperCommand.parse(Json.text(pod.at("/metadata/annotations"), Labels.WRAPPER_COMMAND))
        .orElseThrow();
  }
}
