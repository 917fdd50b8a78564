package io.coxswain.plan.recovery;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.DisruptionDetector;
import io.coxswain.plan.failure.KubeletDisruption;
import io.coxswain.plan.failure.PodExit;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.reason.PodLocation;
import io.coxswain.plan.reason.Reason;
import java.util.List;
import java.util.Optional;

/**
 * Gives a gang its retry back if a pod of the previous attempt shows, after the restart, that it
 * was disrupted. The failure that was charged then only followed from that.
 */
public final class RetryRefund {
  private RetryRefund() {}

  public static PlanContext apply(PlanContext context) {
    if (!context.attempt().refundable()
        || context.recovery().history().isEmpty()
        || !DisruptionDetector.areDisruptionsFree(context.job())) {
      return context;
    }
    for (ObservedPod pod : context.children().pods()) {
      Reason disruption = disruptionOf(context, pod).orElse(null);
      if (disruption != null) {
        List<Restart> history = context.recovery().history();
        return BadNodePolicy.withdraw(context, history.get(history.size() - 1))
            .update(status -> status.refundLastRestart(PodLocation.of(pod), disruption));
      }
    }
    return context;
  }

  private static Optional<Reason> disruptionOf(PlanContext context, ObservedPod pod) {
    if (pod.incarnation().attempt() != context.attempt().number() - 1
        || !context.job().isInGang(pod.replica())
        || KubeletDisruption.of(pod).isPresent()) {
      return Optional.empty();
    }
    PodExit exit =
        context
            .roleOf(pod.replica())
            .flatMap(role -> PodExit.of(pod, pod.state(), role.template()))
            .orElse(null);
    return DisruptionDetector.fromStatus(pod, exit)
        .or(() -> DisruptionDetector.onUnreadyNode(context, pod, exit).map(ReplicaResult::reason));
  }
}
