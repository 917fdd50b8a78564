package io.coxswain.plan.failure;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.observed.WrapperCommand;
import io.coxswain.model.observed.WrapperCommand.Action;
import io.coxswain.model.observed.WrapperState;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.reason.InPlaceReason;
import io.coxswain.plan.reason.InPlaceReason.Delay;
import io.coxswain.plan.reason.PodLocation;
import io.coxswain.plan.reason.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Finds the pods in which restarting in place does not work, or takes too long. That is no fault of
 * the job's, so replacing them costs no retry.
 */
public final class InPlaceFailureDetector {
  /** This lets the kubelet's back-offs of 10, 20 and 40 s pass, and not the next, of 80 s. */
  private static final Duration MAX_BACK_OFF = Duration.ofMinutes(1);

  /**
   * How long a program may take to stop after its grace period. Kubernetes reports a lost node
   * sooner, so that cause is not mistaken for this one.
   */
  private static final Duration STOP_MARGIN = Duration.ofMinutes(1);

  private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

  private InPlaceFailureDetector() {}

  /** Why a pod of the current attempt cannot run its program, if it cannot. */
  static PolicyResult<Reason> detect(PlanContext context, ObservedPod pod) {
    return PolicyResult.from(unusableWrapper(pod)).or(() -> lateRestart(context, pod));
  }

  /** Has an answer once a pod's restart has taken too long, or is known to be going to. */
  public static PolicyResult<Reason> lateRestart(PlanContext context, ObservedPod pod) {
    WrapperState wrapper = pod.wrapper();
    if (wrapper == null
        || wrapper.podHasEnded()
        || pod.isDeleting()
        || LostNodePolicy.downSince(context, pod).isPresent()
        || (!context.attempt().isRetired(pod) && wrapper.hasStarted())) {
      return PolicyResult.none();
    }
    if (wrapper.backOff().compareTo(MAX_BACK_OFF) > 0) {
      return PolicyResult.of(
          new InPlaceReason.Late(PodLocation.of(pod), Delay.BACK_OFF, wrapper.backOff()));
    }
    WrapperCommand command = wrapper.command();
    if (command.is(Action.STOP) && !wrapper.hasEnded()) {
      return timeout(context, pod, Delay.STOP, STOP_MARGIN.plusSeconds(command.graceSeconds()));
    }
    boolean awaitsKubelet =
        command.is(Action.STOP)
            ? wrapper.awaitsRestart()
            : command.run() > 0 && !wrapper.hasStarted();
    return awaitsKubelet
        ? timeout(context, pod, Delay.START, START_TIMEOUT.plusSeconds(command.graceSeconds()))
        : PolicyResult.none();
  }

  /** Stores why a retired pod is given up, since nothing shows it once the pod has gone. */
  public static PlanContext recordLateRestart(PlanContext context) {
    if (!context.attempt().lateRestart().isEmpty()) {
      return context;
    }
    return context.retiredPods().stream()
        .flatMap(pod -> lateRestart(context, pod).value().stream())
        .findFirst()
        .map(reason -> context.update(status -> status.attempt().recordLateRestart(reason)))
        .orElse(context);
  }

  private static PolicyResult<Reason> timeout(
      PlanContext context, ObservedPod pod, Delay delay, Duration limit) {
    Instant due = pod.lastCommandOrCreation().plus(limit);
    return context.hasPassed(due)
        ? PolicyResult.of(new InPlaceReason.Late(PodLocation.of(pod), delay, limit))
        : PolicyResult.waitingUntil(due);
  }

  /** No program has been started while the wrappers wait, so the exit is a wrapper's own. */
  private static Optional<Reason> unusableWrapper(ObservedPod pod) {
    WrapperState wrapper = pod.wrapper();
    if (wrapper == null || wrapper.command().unusedRun() > 0) {
      return Optional.empty();
    }
    return wrapper
        .ends()
        .filter(end -> lacksShell(end) || end.code() == WrapperState.UNUSABLE_CODE)
        .findFirst()
        .map(end -> new InPlaceReason.WrapperUnusable(PodLocation.of(pod), !lacksShell(end)));
  }

  private static boolean lacksShell(Termination end) {
    return end.reason().equals("StartError") && end.message().contains(WrapperState.SHELL);
  }
}
