package io.coxswain.plan.recovery;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.DisruptionDetector;
import io.coxswain.plan.failure.KubeletDisruption;
import io.coxswain.plan.failure.PodClassifier;
import io.coxswain.plan.failure.PodExit;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.failure.ReplicaResult.Verdict;
import java.util.Optional;

/** Gives a gang its retry back if the last attempt's pods show, late, that it was disrupted. */
public final class RetryRefund {
  private RetryRefund() {}

  public static void grant(PlanContext context) {
    if (!context.journal().isRefundable() || !DisruptionDetector.areFree(context.job())) {
      return;
    }
    for (ObservedPod pod : context.children().pods()) {
      if (pod.incarnation().attempt() != context.journal().attempt() - 1
          || !context.job().isInGang(pod.replica())
          || KubeletDisruption.of(pod).isPresent()) {
        continue;
      }
      PodExit exit =
          context
              .job()
              .workload()
              .role(pod.replica().role())
              .flatMap(role -> PodExit.of(pod.state(), pod.restartPolicy(), role.template()))
              .orElse(null);
      Optional<ReplicaResult> disruption =
          DisruptionDetector.marked(pod, exit)
              .map(what -> PodClassifier.ending(context, Verdict.DISRUPTED, pod, exit, what))
              .or(() -> DisruptionDetector.cutOff(context, pod, exit));
      if (disruption.isPresent()) {
        context.journal().refund(disruption.get());
        return;
      }
    }
  }
}
