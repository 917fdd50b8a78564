package io.coxswain.plan.failure;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Phase;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.template.PodTemplate;
import io.coxswain.plan.reason.FailureReason;
import io.coxswain.plan.reason.PodEndReason;
import io.coxswain.plan.reason.PodLocation;
import io.coxswain.plan.reason.Reason;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The end of a pod's work. It is read from the containers, because the pod's phase lags behind them
 * and waits for sidecars.
 *
 * @param code the main container's exit code, or null if that does not explain the failure
 * @param log that of the container that failed, if one did
 */
public record PodExit(
    boolean success,
    @Nullable Integer code,
    @Nullable Instant time,
    Reason reason,
    @Nullable LogRequest log) {

  /**
   * How a pod ended by itself. For a pod that is being deleted, that is read from its status at the
   * time of the request, since how a program exits on SIGTERM says nothing about its work.
   */
  public static Optional<PodExit> of(Role role, ObservedPod pod) {
    PodState atDeletion = pod.deletion() == null ? null : pod.deletion().stateAtRequest();
    PodState state = requireNonNullElse(atDeletion, pod.state());
    // Outside a gang the kubelet would restart any failed container. In one, the gang restarts.
    boolean anyContainerCounts =
        pod.gangMember() && role.restartPolicy().forKubelet() != RestartPolicy.NEVER;
    return of(pod, state, role.template())
        .or(
            () ->
                anyContainerCounts
                    ? ofAnyContainer(pod, state, role.template())
                    : Optional.empty());
  }

  /** Empty while the work goes on, or if the kubelet is going to start it again. */
  public static Optional<PodExit> of(ObservedPod pod, PodState state, PodTemplate template) {
    Container main = state.container(template.mainContainer()).orElse(null);
    Termination mainEnd = main == null ? null : main.ended();
    if (mainEnd == null && !state.phase().isFinal()) {
      return Optional.empty();
    }
    List<Container> own = ownContainers(state, template);
    boolean allEnded = mainEnd != null && own.stream().allMatch(each -> each.ended() != null);
    // A kubelet goes by exit codes alone, so it can call a pod Succeeded that ran out of memory.
    boolean noneFailed = own.stream().noneMatch(PodExit::hasFailed);
    // A program that the kubelet stops may still exit with 0.
    boolean stoppedByKubelet = state.phase() == Phase.FAILED && state.kubeletReason() != null;
    boolean allStayDown =
        state.phase().isFinal()
            || own.stream().allMatch(each -> template.staysDown(each, pod.restartPolicy()));
    if (noneFailed
        && (state.phase() == Phase.SUCCEEDED || (allEnded && allStayDown && !stoppedByKubelet))) {
      return Optional.of(
          new PodExit(
              true, 0, lastEnd(own), new PodEndReason.Succeeded(PodLocation.of(pod)), null));
    }
    boolean mainFailedForGood =
        main != null
            && template.staysDown(main, pod.restartPolicy())
            && (hasFailed(main) || allStayDown);
    if (!state.phase().isFinal() && !mainFailedForGood) {
      return Optional.empty();
    }
    Integer code =
        mainEnd == null || (stoppedByKubelet && !mainEnd.failed()) ? null : mainEnd.effectiveCode();
    return Optional.of(failure(pod, state, template, code));
  }

  /** The failure of another container that stays down, while the main one still runs. */
  private static Optional<PodExit> ofAnyContainer(
      ObservedPod pod, PodState state, PodTemplate template) {
    boolean failed =
        ownContainers(state, template).stream()
            .anyMatch(each -> hasFailed(each) && template.staysDown(each, pod.restartPolicy()));
    return failed ? Optional.of(failure(pod, state, template, null)) : Optional.empty();
  }

  private static PodExit failure(
      ObservedPod pod, PodState state, PodTemplate template, @Nullable Integer code) {
    Optional<Container> failed =
        state
            .container(template.mainContainer())
            .filter(PodExit::hasFailed)
            .or(() -> state.containers().stream().filter(PodExit::hasFailed).findFirst())
            .or(() -> state.initContainers().stream().filter(PodExit::hasFailed).findFirst());
    Termination end = failed.map(Container::ended).orElse(null);
    String otherContainer =
        failed
            .map(Container::name)
            .filter(name -> !name.equals(template.mainContainer()))
            .orElse("");
    return new PodExit(
        false,
        code,
        end == null ? lastEnd(state.containers()) : end.time(),
        new FailureReason.Failed(
            PodLocation.of(pod), state.kubeletReason(), otherContainer, end, null),
        failed.map(each -> LogRequest.current(pod, each)).orElse(null));
  }

  /** The template's containers, without those that a webhook injected. */
  private static List<Container> ownContainers(PodState state, PodTemplate template) {
    return state.containers().stream()
        .filter(each -> template.containers().contains(each.name()))
        .toList();
  }

  private static boolean hasFailed(Container container) {
    return container.ended() != null && container.ended().failed();
  }

  private static @Nullable Instant lastEnd(List<Container> containers) {
    return containers.stream()
        .map(Container::ended)
        .filter(Objects::nonNull)
        .map(Termination::time)
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .orElse(null);
  }
}
