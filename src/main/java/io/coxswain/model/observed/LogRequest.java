package io.coxswain.model.observed;

import io.coxswain.model.observed.PodState.Container;
import org.jspecify.annotations.Nullable;

/**
 * Names the log of one run of a container.
 *
 * @param run how often the container had been restarted when that run began
 * @param previous the kubelet has restarted the container since, or is waiting to
 * @param exitCode 0 unless that run has failed
 */
public record LogRequest(
    String pod,
    String uid,
    String node,
    String container,
    int run,
    boolean previous,
    int exitCode) {
  /** The run that a container's state describes. */
  public static LogRequest current(ObservedPod pod, Container container) {
    return new LogRequest(
        pod.name(),
        pod.uid(),
        pod.node(),
        container.name(),
        pod.runOf(container),
        pod.wrappedRunOf(container).filter(RunStatus::isPrevious).isPresent(),
        codeOf(container.ended()));
  }

  /** The run before the container's last restart. */
  public static LogRequest previous(ObservedPod pod, Container container) {
    return new LogRequest(
        pod.name(),
        pod.uid(),
        pod.node(),
        container.name(),
        Math.max(0, container.exits() - 1),
        true,
        codeOf(container.previous()));
  }

  /** Identifies the run, whether or not it has become the previous one. */
  public String key() {
    return uid + "/" + container + "/" + run;
  }

  private static int codeOf(PodState.@Nullable Termination end) {
    return end == null ? 0 : end.effectiveCode();
  }
}
