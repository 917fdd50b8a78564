package io.coxswain.model.observed;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pod's status.
 *
 * @param kubeletReason the kubelet's own reason for ending the pod, such as {@code Evicted}
 * @param disruption its DisruptionTarget condition
 * @param unscheduled why the scheduler has not placed it
 */
public record PodState(
    Phase phase,
    boolean ready,
    @Nullable Diagnostic kubeletReason,
    @Nullable Diagnostic disruption,
    @Nullable Diagnostic unscheduled,
    List<Container> initContainers,
    List<Container> containers) {

  public static final PodState NEW =
      new PodState(Phase.PENDING, false, null, null, null, List.of(), List.of());

  public enum Phase {
    PENDING,
    RUNNING,
    SUCCEEDED,
    FAILED;

    public boolean isFinal() {
      return this == SUCCEEDED || this == FAILED;
    }
  }

  /** A reason and a message that Kubernetes reported about a pod or a container. */
  public record Diagnostic(String reason, String message, @Nullable Instant time) {
    @Override
    public String toString() {
      return message.isEmpty() ? reason : reason + ": " + message;
    }
  }

  /**
   * How a container's process ended.
   *
   * @param message its termination message, which can be the end of its log
   */
  public record Termination(
      int code, String reason, String message, @Nullable Instant started, @Nullable Instant time) {

    /** When a child of a shell runs out of memory, the shell may still exit with 0. */
    public int effectiveCode() {
      return code == 0 && reason.equals("OOMKilled") ? 137 : code;
    }

    public boolean failed() {
      return effectiveCode() != 0;
    }
  }

  /**
   * A container's status.
   *
   * @param previous how it ended before its last restart by the kubelet
   */
  public record Container(
      String name,
      int restarts,
      @Nullable Diagnostic waiting,
      boolean running,
      @Nullable Instant started,
      @Nullable Termination ended,
      @Nullable Termination previous) {

    /** A container that waits out its back-off has exited once more than it has been restarted. */
    public int exits() {
      return restarts + (waiting != null && previous != null ? 1 : 0);
    }
  }

  public Optional<Container> container(String name) {
    for (Container container : containers) {
      if (container.name().equals(name)) {
        return Optional.of(container);
      }
    }
    return Optional.empty();
  }

  /** Init containers, then regular ones. */
  public List<Container> allContainers() {
    return initContainers.isEmpty()
        ? containers
        : Stream.concat(initContainers.stream(), containers.stream()).toList();
  }

  PodState waitingFor(Diagnostic reason) {
    List<Container> waiting =
        containers.stream()
            .map(
                each ->
                    new Container(
                        each.name, each.restarts, reason, false, null, null, each.previous))
            .toList();
    return new PodState(
        phase, ready, kubeletReason, disruption, unscheduled, initContainers, waiting);
  }

  /** This state, with the ends that the wrappers' runs are known to have had. */
  PodState withEndsOf(WrapperState wrapper) {
    List<Container> updated =
        containers.stream()
            .map(
                each ->
                    wrapper
                        .runOf(each.name)
                        .flatMap(RunStatus::end)
                        .map(
                            end ->
                                new Container(each.name, 0, null, false, each.started, end, null))
                        .orElse(each))
            .toList();
    return new PodState(
        phase, ready, kubeletReason, disruption, unscheduled, initContainers, updated);
  }

  public int restarts() {
    int restarts = 0;
    for (Container container : allContainers()) {
      restarts += container.restarts();
    }
    return restarts;
  }
}
