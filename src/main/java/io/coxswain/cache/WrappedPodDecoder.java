package io.coxswain.cache;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.Labels;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Diagnostic;
import io.coxswain.model.observed.PodState.Phase;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.observed.RunStatus;
import io.coxswain.model.observed.WrapperCommand;
import io.coxswain.model.observed.WrapperCommand.Action;
import io.coxswain.model.observed.WrapperState;
import io.coxswain.text.Json;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Shows a pod that restarts in place as a pod of one attempt, with {@code restartPolicy: Never}. Of
 * each container, it shows only the run that the pod's {@link WrapperCommand} names.
 *
 * <p>So a waiting wrapper is Pending, and a failed program stays failed although the kubelet has
 * restarted its container. Every verdict, timer and count then works as it does with new pods.
 */
public final class WrappedPodDecoder {
  static final List<String> FIELDS =
      List.of("spec.initContainers.name", "spec.initContainers.restartPolicy");

  private static final Diagnostic NOT_STARTED = new Diagnostic("", "", null);

  private WrappedPodDecoder() {}

  /**
   * Returns the pod unchanged if it has no wrapper.
   *
   * @param pod the same pod, decoded as its kubelet reports it
   */
  public static ObservedPod read(JsonNode object, ObservedPod pod) {
    JsonNode annotations = object.path("metadata").path("annotations");
    WrapperCommand command =
        annotations.has(Labels.WRAPPED_CONTAINERS)
            ? WrapperCommand.parse(Json.text(annotations, Labels.WRAPPER_COMMAND)).orElse(null)
            : null;
    if (command == null) {
      return pod;
    }
    PodState reported = pod.state();
    WrapperState wrapper =
        new WrapperState(
            command,
            Json.time(annotations, Labels.WRAPPER_COMMAND_TIME),
            ApiPaths.versionOf(object),
            Json.text(annotations, Labels.DIGEST).intern(),
            Arrays.stream(Json.text(annotations, Labels.WRAPPED_CONTAINERS).split(",", -1))
                .map(name -> new RunStatus(statusOf(reported, name), command.run()))
                .toList(),
            command.unusedRun() == 0 ? failedInit(object, reported).orElse(null) : null,
            reported.phase().isFinal());
    return pod.withWrapper(wrapper, stateOfAttempt(reported, wrapper));
  }

  private static Container statusOf(PodState state, String name) {
    return state.container(name).orElse(new Container(name, 0, null, false, null, null, null));
  }

  /** A sidecar is meant to be restarted. Any other init container's failure would end the pod. */
  private static Optional<RunStatus> failedInit(JsonNode object, PodState state) {
    Set<String> sidecars =
        object
            .at("/spec/initContainers")
            .valueStream()
            .filter(container -> container.hasNonNull("restartPolicy"))
            .map(container -> Json.text(container, "name"))
            .collect(toSet());
    return state.initContainers().stream()
        .filter(container -> !sidecars.contains(container.name()))
        .flatMap(
            container ->
                Stream.of(container.restarts(), container.restarts() - 1)
                    .filter(number -> number >= 0)
                    .map(number -> new RunStatus(container, number)))
        .filter(run -> run.end().filter(end -> end.code() != 0).isPresent())
        .findFirst();
  }

  private static PodState stateOfAttempt(PodState reported, WrapperState wrapper) {
    return new PodState(
        wrapper.podHasEnded() ? reported.phase() : phaseOf(wrapper),
        reported.ready() && !wrapper.isIdle() && wrapper.isRunning(),
        reported.kubeletReason(),
        reported.disruption(),
        reported.unscheduled(),
        reported.initContainers().stream().map(each -> inAttempt(each, wrapper)).toList(),
        reported.containers().stream().map(each -> inAttempt(each, wrapper)).toList());
  }

  private static Phase phaseOf(WrapperState wrapper) {
    boolean failed =
        wrapper.failedInit() != null
            || (wrapper.hasEnded() && wrapper.ends().anyMatch(end -> end.code() != 0));
    if (failed && !wrapper.awaitsRestart()) {
      return Phase.FAILED;
    }
    return wrapper.hasStarted() && !wrapper.command().is(Action.WAIT)
        ? Phase.RUNNING
        : Phase.PENDING;
  }

  /** Restart counts are dropped for all containers, since they add up over the attempts. */
  private static Container inAttempt(Container container, WrapperState wrapper) {
    String name = container.name();
    RunStatus run = wrapper.runOf(name).orElse(null);
    if (run == null) {
      return new Container(
          name,
          0,
          container.waiting(),
          container.running(),
          container.started(),
          container.ended(),
          null);
    }
    Termination end = run.end().orElse(null);
    if (end != null) {
      return new Container(name, 0, null, false, startOfProgram(end.started(), wrapper), end, null);
    }
    if (run.isRunning() && !wrapper.command().is(Action.WAIT)) {
      return new Container(
          name, 0, null, true, startOfProgram(container.started(), wrapper), null, null);
    }
    return new Container(
        name, 0, requireNonNullElse(container.waiting(), NOT_STARTED), false, null, null, null);
  }

  /** A wrapper may have waited for hours before it was told to start. */
  private static @Nullable Instant startOfProgram(
      @Nullable Instant containerStart, WrapperState wrapper) {
    Instant told = wrapper.command().is(Action.START) ? wrapper.commandTime() : null;
    return told != null && (containerStart == null || told.isAfter(containerStart))
        ? told
        : containerStart;
  }
}
