package io.coxswain.view;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Diagnostic;
import io.coxswain.model.observed.PodState.Phase;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.text.Json;
import io.coxswain.text.Words;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A job's replicas, each with the last pod that filled its place. */
final class ReplicaView {
  /** Keeps the story of a job with thousands of failed replicas small. */
  private static final int MESSAGE_BYTES = 300;

  private static final Comparator<ObservedPod> NEWEST =
      Comparator.comparing(ObservedPod::incarnation).thenComparing(pod -> !pod.gone());

  /** Where a replica stands. */
  enum Standing {
    /** It has no pod. */
    ABSENT,
    PENDING,
    RUNNING,
    TERMINATING,
    SUCCEEDED,
    FAILED
  }

  private ReplicaView() {}

  /**
   * A termination message can be the end of a log, so it is shown only to those who may see logs.
   */
  static ArrayNode all(Job job, List<? extends ChildResource> children, boolean withLogText) {
    Map<Replica, ObservedPod> pods = new HashMap<>();
    for (ChildResource child : children) {
      if (child instanceof ObservedPod pod && pod.owner().equals(job.id().uid())) {
        pods.merge(pod.replica(), pod, BinaryOperator.maxBy(NEWEST));
      }
    }
    AttemptStatus attempt = job.status().recovery().attempt();
    ArrayNode views = Json.MAPPER.createArrayNode();
    for (Role role : job.workload().roles()) {
      for (Replica replica : role.members()) {
        views.add(of(role, replica, pods.get(replica), attempt, withLogText));
      }
    }
    return views;
  }

  private static ObjectNode of(
      Role role,
      Replica replica,
      @Nullable ObservedPod pod,
      AttemptStatus attempt,
      boolean withLogText) {
    PodState state = pod == null ? PodState.NEW : pod.state();
    Container main = state.container(role.template().mainContainer()).orElse(null);
    Termination end = main == null ? null : main.ended() != null ? main.ended() : main.previous();
    Diagnostic diagnostic = remarkOn(state, end, withLogText);
    return Json.object()
        .put("role", role.name())
        .put("index", replica.index())
        .put("state", JobView.spell(standing(replica, pod, main, attempt)))
        .put("pod", pod == null ? null : pod.name())
        .put("node", pod == null ? null : JobView.orNull(pod.node()))
        .put("exitCode", end == null ? null : Integer.valueOf(end.code()))
        .put("reason", JobView.orNull(diagnostic.reason()))
        .put("message", JobView.orNull(diagnostic.message()))
        .put("containerRestarts", state.restarts());
  }

  /** The operator's verdict comes first, because it outlives the pod. */
  private static Standing standing(
      Replica replica, @Nullable ObservedPod pod, @Nullable Container main, AttemptStatus attempt) {
    if (attempt.succeeded().contains(replica)) {
      return Standing.SUCCEEDED;
    } else if (attempt.failed().contains(replica)) {
      return Standing.FAILED;
    } else if (pod == null || pod.gone()) {
      return Standing.ABSENT;
    }
    Phase phase = pod.state().phase();
    if (phase.isFinal()) {
      return phase == Phase.SUCCEEDED ? Standing.SUCCEEDED : Standing.FAILED;
    } else if (pod.isDeleting()) {
      return Standing.TERMINATING;
    }
    // A pod stays in the phase Running while its container waits to be restarted.
    boolean waits = main != null && main.waiting() != null;
    return phase == Phase.RUNNING && !waits ? Standing.RUNNING : Standing.PENDING;
  }

  /** The most telling thing that Kubernetes has said about a pod. */
  private static Diagnostic remarkOn(
      PodState state, @Nullable Termination end, boolean withLogText) {
    Stream<Diagnostic> waiting = state.allContainers().stream().map(Container::waiting);
    return Stream.concat(Stream.of(state.kubeletReason(), state.unscheduled()), waiting)
        .filter(Objects::nonNull)
        .findFirst()
        .map(said -> new Diagnostic(said.reason(), Words.head(said.message(), MESSAGE_BYTES), null))
        .orElseGet(
            () ->
                end == null
                    ? new Diagnostic("", "", null)
                    : new Diagnostic(
                        end.reason(),
                        withLogText ? Words.tail(end.message(), MESSAGE_BYTES) : "",
                        null));
  }
}
