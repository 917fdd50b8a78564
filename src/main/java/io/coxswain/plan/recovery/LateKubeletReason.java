package io.coxswain.plan.recovery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.DisruptionDetector;
import io.coxswain.plan.failure.FreeDisruptionLimit;
import io.coxswain.plan.failure.KubeletDisruption;
import io.coxswain.plan.failure.PodExit;
import io.coxswain.plan.reason.PodLocation;
import io.coxswain.plan.reason.Reason;
import java.util.List;
import java.util.Optional;

/**
 * Corrects a restart in place that began before the failed pod's kubelet had reported that it
 * stopped the container itself, as it does to evict a pod.
 */
public final class LateKubeletReason {
  private LateKubeletReason() {}

  public static PlanContext apply(PlanContext context) {
    List<Restart> history = context.recovery().history();
    if (!context.attempt().refundable() || history.isEmpty()) {
      return context;
    }
    Restart last = history.get(history.size() - 1);
    return context.children().pods().stream()
        .filter(pod -> pod.wrapper() != null && pod.state().kubeletReason() != null)
        .filter(
            pod -> pod.name().equals(last.pod()) && pod.incarnation().attempt() == last.attempt())
        .filter(pod -> last.attempt() == context.attempt().number() - 1)
        .findFirst()
        .map(pod -> correct(context, last, pod))
        .orElse(context);
  }

  private static PlanContext correct(PlanContext context, Restart last, ObservedPod pod) {
    PodExit exit =
        context
            .roleOf(pod.replica())
            .flatMap(role -> PodExit.of(pod, pod.state(), role.template()))
            .orElse(null);
    String kubeletReason = requireNonNull(pod.state().kubeletReason()).reason();
    // A restart with no error was already put down to a disruption.
    if (exit == null || last.error().isEmpty() || last.error().equals(kubeletReason)) {
      return context;
    }
    Reason disruption = DisruptionDetector.fromStatus(pod, exit).orElse(null);
    PlanContext withdrawn = BadNodePolicy.withdraw(context, last);
    if (disruption != null && isFreeEviction(context, pod)) {
      return withdrawn.update(
          status -> {
            status.refundLastRestart(PodLocation.of(pod), disruption);
            status.addFreeEviction();
          });
    }
    return withdrawn.update(
        status ->
            status.correctLastRestart(
                requireNonNullElse(disruption, exit.reason()), kubeletReason));
  }

  private static boolean isFreeEviction(PlanContext context, ObservedPod pod) {
    return DisruptionDetector.areDisruptionsFree(context.job())
        && KubeletDisruption.of(pod).equals(Optional.of(KubeletDisruption.EVICTION))
        && FreeDisruptionLimit.hasFreeLeft(context, KubeletDisruption.EVICTION);
  }
}
