package io.coxswain.plan.lifecycle;

import io.coxswain.model.Replica;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.rules.Verdict;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.ReplicaResult;
import java.util.List;

/** Records the replicas that have ended and are not being replaced. */
public final class ReplicaEndRecorder {
  private ReplicaEndRecorder() {}

  public static PlanContext record(PlanContext context, List<ReplicaResult> results) {
    if (results.isEmpty()) {
      return context;
    }
    return context.update(
        status -> {
          for (ReplicaResult result : results) {
            if (!context.attempt().hasEnded(result.replica())) {
              status.addContainerRestarts(ContainerRestartCount.toStore(context, result.replica()));
              status.attempt().recordEnd(result.replica(), result.is(Verdict.SUCCEEDED));
            }
          }
        });
  }

  /**
   * Once a pod that succeeded has gone, a create that lands late could take its name. Retiring the
   * replica's generation makes sure that such a pod is deleted and does not run the work again.
   */
  public static PlanContext retireGoneSuccesses(PlanContext context) {
    List<Replica> gone =
        context.currentPods().stream()
            .filter(pod -> pod.gone() && context.attempt().succeeded().contains(pod.replica()))
            .map(ObservedPod::replica)
            .distinct()
            .toList();
    return gone.isEmpty()
        ? context
        : context.update(status -> gone.forEach(status.attempt()::retire));
  }
}
