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
import io.coxswain.text.MessageText;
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

/** Renders a job's replicas as JSON, each with the facts of its most recent pod. */
final class ReplicaView {
  /** Keeps the response small for a job with thousands of failed replicas. */
  private static final int MAX_MESSAGE_BYTES = 300;

  private static final Comparator<ObservedPod> OLDEST_FIRST =
      Comparator.comparing(ObservedPod::incarnation).thenComparing(pod -> !pod.gone());

  private static final Diagnostic STOPPED = new Diagnostic("Stopped", "The job had ended", null);

  private enum ReplicaState {
    /** The replica has no pod. */
    ABSENT,
    PENDING,
    RUNNING,
    TERMINATING,
    SUCCEEDED,
    FAILED
  }

  private ReplicaView() {}

  /**
   * Renders every replica of the job.
   *
   * @param withLogText whether to include termination messages. They can hold the end of a log, so
   *     they are only for callers who may read logs.
   */
  static ArrayNode all(Job job, List<? extends ChildResource> children, boolean withLogText) {
    Map<Replica, ObservedPod> pods = new HashMap<>();
    for (ChildResource child : children) {
      if (child instanceof ObservedPod pod && pod.owner().equals(job.id().uid())) {
        pods.merge(pod.replica(), pod, BinaryOperator.maxBy(OLDEST_FIRST));
      }
    }
    AttemptStatus attempt = job.status().recovery().attempt();
    ArrayNode views = Json.MAPPER.createArrayNode();
    for (Role role : job.workload().roles()) {
      for (Replica replica : role.members()) {
        views.add(
            of(role, replica, pods.get(replica), attempt, withLogText)
                .put("podName", job.id().nameOf(replica)));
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
    Container failedInit = pod == null || pod.hasRun() ? null : failedInitContainer(state);
    Termination termination = lastTermination(failedInit == null ? main : failedInit);
    // After an init container has failed, the others only say that they are waiting for it.
    List<Container> relevant = failedInit == null ? state.allContainers() : List.of(failedInit);
    Diagnostic diagnostic =
        pod != null && wasStopped(pod)
            ? STOPPED
            : diagnosticOf(state, relevant, termination, withLogText);
    return Json.object()
        .put("role", role.name())
        .put("index", replica.index())
        .put("state", JobView.displayName(stateOf(replica, pod, main, attempt)))
        .put("pod", pod == null ? null : pod.name())
        .put("node", pod == null ? null : JobView.emptyToNull(pod.node()))
        .put("initContainer", failedInit == null ? null : failedInit.name())
        .put("exitCode", termination == null ? null : Integer.valueOf(termination.code()))
        .put("reason", JobView.emptyToNull(diagnostic.reason()))
        .put("message", JobView.emptyToNull(diagnostic.message()))
        .put("containerRestarts", state.restarts());
  }

  private static @Nullable Termination lastTermination(@Nullable Container container) {
    if (container == null) {
      return null;
    }
    return container.ended() != null ? container.ended() : container.previous();
  }

  /**
   * Init containers run in order, so the last one that failed is the one that holds the pod up. An
   * earlier one may be a sidecar, which is killed when the pod fails.
   */
  private static @Nullable Container failedInitContainer(PodState state) {
    Container failed = null;
    for (Container container : state.initContainers()) {
      Termination termination = lastTermination(container);
      if (termination != null && termination.failed()) {
        failed = container;
      }
    }
    return failed;
  }

  /** The operator stops a pod by giving it a deadline, which its user never set. */
  private static boolean wasStopped(ObservedPod pod) {
    Diagnostic reason = pod.state().kubeletReason();
    return pod.stopRequested() && reason != null && reason.reason().equals("DeadlineExceeded");
  }

  /** The verdict in the job's status takes precedence, because it remains after the pod is gone. */
  private static ReplicaState stateOf(
      Replica replica, @Nullable ObservedPod pod, @Nullable Container main, AttemptStatus attempt) {
    if (attempt.succeeded().contains(replica)) {
      return ReplicaState.SUCCEEDED;
    } else if (attempt.failed().contains(replica)) {
      return ReplicaState.FAILED;
    } else if (pod == null || pod.gone()) {
      return ReplicaState.ABSENT;
    }
    Phase phase = pod.state().phase();
    if (phase.isFinal()) {
      return phase == Phase.SUCCEEDED ? ReplicaState.SUCCEEDED : ReplicaState.FAILED;
    } else if (pod.isDeleting()) {
      return ReplicaState.TERMINATING;
    }
    // A pod stays in the phase Running while its container waits to be restarted.
    boolean isWaiting = main != null && main.waiting() != null;
    return phase == Phase.RUNNING && !isWaiting ? ReplicaState.RUNNING : ReplicaState.PENDING;
  }

  /**
   * Picks the most useful explanation that Kubernetes gives for a pod's state. In order, those are
   * the kubelet's reason, the scheduler's, that of a waiting container, and the last termination.
   */
  private static Diagnostic diagnosticOf(
      PodState state,
      List<Container> containers,
      @Nullable Termination termination,
      boolean withLogText) {
    Stream<Diagnostic> waiting = containers.stream().map(Container::waiting);
    return Stream.concat(Stream.of(state.kubeletReason(), state.unscheduled()), waiting)
        .filter(Objects::nonNull)
        .findFirst()
        .map(
            reported ->
                new Diagnostic(
                    reported.reason(),
                    MessageText.head(reported.message(), MAX_MESSAGE_BYTES),
                    null))
        .orElseGet(
            () ->
                termination == null
                    ? new Diagnostic("", "", null)
                    : new Diagnostic(
                        termination.reason(),
                        withLogText
                            ? MessageText.tail(termination.message(), MAX_MESSAGE_BYTES)
                            : "",
                        null));
  }
}
