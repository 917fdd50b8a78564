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
import io.coxswain.model.rules.FailureRule;
import io.coxswain.model.status.AttemptStatus.ReplicaHistory;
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
 * @param total how many such exits the pod has had: of its init containers while it starts, and
 *     then of the others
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
    Container last = Collections.max(restarted, comparing(each -> timeOf(each.previous())));
    LogRequest log = LogRequest.previous(pod, last);
    Optional<LogDiagnosis> diagnosis = context.observed().logs().diagnosisOf(log);
    int total = restarted.stream().mapToInt(Container::exits).sum();
    ReplicaHistory history = context.attempt().historyOf(pod.replica());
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
            total - (isInitializing(pod) ? history.initExitsSeen() : history.exitsSeen()),
            diagnosis
                .filter(each -> RetryRules.isFatal(context.job(), each))
                .flatMap(failureRuleOf(context, pod)::counted)
                .isPresent()));
  }

  /** Whether it is a failure that counts towards the job's limits. Any other is only recorded. */
  public boolean isCountedFailure(PlanContext context) {
    return Optional.of(this)
        .filter(exit -> !exit.succeeded())
        .flatMap(failureRuleOf(context, pod)::counted)
        .isPresent();
  }

  private static FailureRule failureRuleOf(PlanContext context, ObservedPod pod) {
    return context.roleOf(pod.replica()).map(Role::failureRule).orElse(FailureRule.DEFAULT);
  }

  /** How the container ended, if the pod's status still says. */
  public @Nullable Termination termination() {
    return reason.termination();
  }

  /** When the container ended, or the epoch if that is not known. */
  public Instant time() {
    return timeOf(termination());
  }

  /** Under {@code restartPolicy: Always}, a kubelet also restarts a container that succeeded. */
  public boolean succeeded() {
    Termination end = termination();
    return end != null && !end.failed();
  }

  public boolean isOfInitContainer() {
    return isInitializing(pod);
  }

  /** Whether its log says that it lost a peer, or waited for one in vain. */
  public boolean isVictim() {
    return reason.code().blamesPeer();
  }

  public boolean isOfMainContainer(PlanContext context) {
    return context
        .roleOf(pod.replica())
        .filter(role -> role.template().mainContainer().equals(log.container()))
        .isPresent();
  }

  /** Injected sidecars are not the job's fault, and init containers matter only until it runs. */
  private static List<Container> restartedContainers(PlanContext context, ObservedPod pod) {
    boolean initializing = isInitializing(pod);
    List<Container> restarted =
        (initializing ? pod.state().initContainers() : pod.state().containers())
            .stream().filter(each -> each.exits() > 0).toList();
    Role role = restarted.isEmpty() ? null : context.roleOf(pod.replica()).orElse(null);
    if (role == null
        || (pod.restartPolicy() == RestartPolicy.NEVER
            && role.template().restartPolicies().isEmpty())) {
      return List.of();
    }
    return restarted.stream()
        .filter(each -> initializing || role.template().containers().contains(each.name()))
        .toList();
  }

  private static boolean isInitializing(ObservedPod pod) {
    return pod.state().phase() == Phase.PENDING;
  }

  private static Instant timeOf(@Nullable Termination end) {
    return requireNonNullElse(end == null ? null : end.time(), Instant.EPOCH);
  }
}
