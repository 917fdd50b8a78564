package io.coxswain.plan.failure;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.observed.LogDiagnosis;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Phase;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.reason.FailureReason;
import io.coxswain.plan.reason.PodLocation;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The latest exit of a pod's container that its kubelet has retried, or is waiting to. Such a pod
 * goes on and gets no verdict.
 *
 * @param total how many such exits the pod has had
 * @param unrecorded how many of them the status does not have yet
 * @param fatal its log matches {@code fatal-on-log}
 */
public record ContainerExit(
    ObservedPod pod,
    LogRequest log,
    FailureReason.ContainerRestarted reason,
    int total,
    int unrecorded,
    boolean fatal) {

  /** The pods that have had such an exit since the status was stored. */
  public static List<ContainerExit> findUnrecorded(PlanContext context) {
    if (!context.job().isValid()) {
      return List.of();
    }
    return context.livePods().stream()
        .filter(pod -> !pod.isDeleting())
        .flatMap(pod -> latestOf(context, pod).stream())
        .filter(exit -> exit.unrecorded() > 0)
        .toList();
  }

  public static Optional<ContainerExit> latestOf(PlanContext context, ObservedPod pod) {
    List<Container> restarted = restartedContainers(context, pod);
    if (restarted.isEmpty()) {
      return Optional.empty();
    }
    Container last = Collections.max(restarted, comparing(ContainerExit::lastExitTime));
    LogRequest log = LogRequest.previous(pod, last);
    Optional<LogDiagnosis> diagnosis = context.observed().logs().diagnosisOf(log);
    int total = restarted.stream().mapToInt(Container::exits).sum() + pastInitRestarts(pod);
    return Optional.of(
        new ContainerExit(
            pod,
            log,
            new FailureReason.ContainerRestarted(
                PodLocation.of(pod),
                last.name(),
                last.previous(),
                diagnosis.map(LogDiagnosis::error).orElse(null)),
            total,
            total - context.attempt().historyOf(pod.replica()).exitsSeen(),
            diagnosis.filter(each -> RetryRules.isFatal(context.job(), each)).isPresent()));
  }

  /** How the container ended, if the pod's status still says. */
  public @Nullable Termination termination() {
    return reason.termination();
  }

  /** Under {@code restartPolicy: Always}, a kubelet also restarts a container that succeeded. */
  public boolean succeeded() {
    Termination end = termination();
    return end != null && !end.failed();
  }

  public boolean isOfMainContainer(PlanContext context) {
    return context
        .roleOf(pod.replica())
        .filter(role -> role.template().mainContainer().equals(log.container()))
        .isPresent();
  }

  /** Injected sidecars are not the job's fault, and init containers matter only until it runs. */
  private static List<Container> restartedContainers(PlanContext context, ObservedPod pod) {
    boolean initializing = pod.state().phase() == Phase.PENDING;
    List<Container> restarted =
        (initializing ? pod.state().initContainers() : pod.state().containers())
            .stream().filter(each -> each.exits() > 0).toList();
    Role role = restarted.isEmpty() ? null : context.roleOf(pod.replica()).orElse(null);
    if (role == null
        || role.importance() == Role.Importance.AUXILIARY
        || (pod.restartPolicy() == RestartPolicy.NEVER
            && role.template().restartPolicies().isEmpty())) {
      return List.of();
    }
    return restarted.stream()
        .filter(each -> initializing || role.template().containers().contains(each.name()))
        .toList();
  }

  /** These were recorded while the pod started, so they stay in its total. */
  private static int pastInitRestarts(ObservedPod pod) {
    return pod.state().phase() == Phase.PENDING
        ? 0
        : pod.state().initContainers().stream()
            .filter(each -> each.ended() != null && !each.ended().failed())
            .mapToInt(Container::restarts)
            .sum();
  }

  private static Instant lastExitTime(Container container) {
    return requireNonNullElse(
        container.previous() == null ? null : container.previous().time(), Instant.EPOCH);
  }
}
