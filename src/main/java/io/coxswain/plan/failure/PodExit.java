package io.coxswain.plan.failure;

import io.coxswain.model.RestartPolicy;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Phase;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.template.PodTemplate;
import io.coxswain.plan.reason.TerminationMessages;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The end of a pod's work, read from its containers rather than its phase, which lags behind them
 * and waits for sidecars.
 *
 * @param code the main container's, if it says anything about the failure
 * @param detail what to tell the user about a failure
 */
public record PodExit(
    boolean success, @Nullable Integer code, @Nullable Instant time, String detail) {

  /** Empty while the work goes on, or the kubelet is going to start it again. */
  public static Optional<PodExit> of(
      PodState state, RestartPolicy podPolicy, PodTemplate template) {
    Termination main = state.container(template.mainContainer()).map(Container::ended).orElse(null);
    if (main == null && !state.phase().isFinal()) {
      return Optional.empty();
    }
    List<Container> own =
        state.containers().stream()
            .filter(each -> template.containers().contains(each.name()))
            .toList();
    boolean allEnded = main != null && own.stream().allMatch(each -> each.ended() != null);
    boolean allWell = main != null && allEnded && own.stream().noneMatch(PodExit::hasFailed);
    // A program that the kubelet stops may still exit with 0.
    boolean stopped = state.phase() == Phase.FAILED && state.kubeletReason() != null;
    boolean staysDown =
        state.phase().isFinal()
            || own.stream().allMatch(each -> template.staysDown(each, podPolicy));
    // A kubelet goes by exit codes alone, so it calls a pod Succeeded that ran out of memory.
    boolean succeeded =
        state.phase() == Phase.SUCCEEDED && own.stream().noneMatch(PodExit::hasFailed);
    if (succeeded || (allWell && !stopped && staysDown)) {
      return Optional.of(new PodExit(true, 0, lastEnd(own), "exit code 0"));
    }
    boolean beyondRepair =
        main != null
            && state
                .container(template.mainContainer())
                .filter(each -> template.staysDown(each, podPolicy))
                .isPresent()
            && (main.failed() || staysDown);
    if (state.phase().isFinal() || beyondRepair) {
      return Optional.of(
          failure(
              state,
              template,
              main == null || (stopped && !main.failed()) ? null : main.effectiveCode()));
    }
    return Optional.empty();
  }

  /** The failure of any container of the template that stays down, though the main one runs on. */
  static Optional<PodExit> ofAnyContainer(
      PodState state, RestartPolicy podPolicy, PodTemplate template) {
    boolean failed =
        state.containers().stream()
            .anyMatch(
                each ->
                    template.containers().contains(each.name())
                        && hasFailed(each)
                        && template.staysDown(each, podPolicy));
    return failed ? Optional.of(failure(state, template, null)) : Optional.empty();
  }

  private static PodExit failure(PodState state, PodTemplate template, @Nullable Integer code) {
    Container culprit =
        state
            .container(template.mainContainer())
            .filter(PodExit::hasFailed)
            .or(() -> state.containers().stream().filter(PodExit::hasFailed).findFirst())
            .or(() -> state.initContainers().stream().filter(PodExit::hasFailed).findFirst())
            .orElse(null);
    Termination end = culprit == null ? null : culprit.ended();
    List<String> details = new ArrayList<>();
    if (state.kubeletReason() != null) {
      details.add(state.kubeletReason().toString());
    }
    if (culprit != null && end != null) {
      boolean isMain = culprit.name().equals(template.mainContainer());
      details.add(
          (isMain ? "" : "container " + culprit.name() + " had ")
              + TerminationMessages.describe(end));
    }
    Instant time = end == null ? lastEnd(state.containers()) : end.time();
    return new PodExit(
        false,
        code,
        time,
        details.isEmpty() ? "Kubernetes gave no reason" : String.join("; ", details));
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
