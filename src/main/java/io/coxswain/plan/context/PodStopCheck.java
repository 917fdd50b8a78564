package io.coxswain.plan.context;

import io.coxswain.model.Job;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.WrapperState;
import java.util.List;

/** Tells whether a pod's containers have stopped for good, which depends on its restart policy. */
public final class PodStopCheck {
  private PodStopCheck() {}

  /** A pod's phase follows its containers by a second or two, so the containers are checked too. */
  public static boolean hasStopped(Job job, ObservedPod pod) {
    List<Container> containers = pod.state().containers();
    return pod.state().phase().isFinal()
        || isIdleForLaterAttempt(pod)
        || (!containers.isEmpty()
            && containers.stream().allMatch(each -> staysDown(job, pod, each)));
  }

  /** Whether the template's containers have stopped, and only injected ones still run. */
  public static boolean runsOnlySidecars(Job job, ObservedPod pod) {
    Role role = job.workload().role(pod.replica().role()).orElse(null);
    return role != null
        && !hasStopped(job, pod)
        && role.template().containers().stream()
            .map(pod.state()::container)
            .allMatch(container -> container.isPresent() && staysDown(job, pod, container.get()));
  }

  /**
   * A command to start that was sent for the pod's own attempt can no longer land once the pod has
   * a command of a later attempt.
   */
  private static boolean isIdleForLaterAttempt(ObservedPod pod) {
    WrapperState wrapper = pod.wrapper();
    return wrapper != null
        && wrapper.isIdle()
        && wrapper.command().attempt() > pod.incarnation().attempt();
  }

  private static boolean staysDown(Job job, ObservedPod pod, Container container) {
    return job.workload()
        .role(pod.replica().role())
        .filter(role -> role.template().staysDown(container, pod.restartPolicy()))
        .isPresent();
  }
}
