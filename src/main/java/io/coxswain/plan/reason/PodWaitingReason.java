package io.coxswain.plan.reason;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Diagnostic;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.status.ReasonCode;
import java.util.Optional;
import java.util.Set;

/** Why a pod cannot be scheduled or cannot start a container, in Kubernetes' own words. */
public record PodWaitingReason(PodLocation pod, ReasonCode code, Diagnostic diagnostic)
    implements PendingReason {
  private static final Set<String> ROUTINE = Set.of("", "ContainerCreating", "PodInitializing");
  private static final String PULL_BACK_OFF = "ImagePullBackOff";

  /** Empty for a pod that runs, or that is starting in the ordinary way. */
  public static Optional<PodWaitingReason> of(ObservedPod pod) {
    PodLocation location = PodLocation.of(pod);
    for (Container container : pod.state().allContainers()) {
      Diagnostic waiting = container.waiting();
      if (waiting != null && !ROUTINE.contains(waiting.reason())) {
        return Optional.of(
            new PodWaitingReason(
                location, ReasonCode.CONTAINER_WAITING, withLastCrash(container, waiting)));
      }
    }
    return Optional.ofNullable(pod.state().unscheduled())
        .map(why -> new PodWaitingReason(location, ReasonCode.UNSCHEDULABLE, why));
  }

  /**
   * A pod whose image cannot be pulled alternates for ever between ErrImagePull and
   * ImagePullBackOff. Once the status shows the latter it keeps it, or each change would cost a
   * write.
   */
  public PodWaitingReason keepingPullBackOffOf(String storedCause) {
    String start = prefix() + PULL_BACK_OFF;
    int index = storedCause.indexOf(start);
    if (index < 0 || !diagnostic.reason().equals("ErrImagePull")) {
      return this;
    }
    String message = storedCause.substring(index + start.length()).replaceFirst("^: ", "");
    return new PodWaitingReason(pod, code, new Diagnostic(PULL_BACK_OFF, message, null));
  }

  /** Whether the job's stored cause already mentions this reason. */
  public boolean isShownBy(String storedCause) {
    return storedCause.contains(diagnostic.reason());
  }

  @Override
  public Priority priority() {
    return Priority.POD_WAITING;
  }

  @Override
  public String message() {
    return prefix() + diagnostic;
  }

  private String prefix() {
    return pod + " is waiting: ";
  }

  /** The kubelet's message for a crash loop changes with each delay and omits the exit code. */
  private static Diagnostic withLastCrash(Container container, Diagnostic waiting) {
    Termination crash = container.previous();
    return waiting.reason().equals("CrashLoopBackOff") && crash != null
        ? new Diagnostic(
            waiting.reason(), ContainerExitText.describe(container.name(), crash), null)
        : waiting;
  }
}
