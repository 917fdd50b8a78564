package io.coxswain.plan.lifecycle;

import io.coxswain.model.Replica;
import io.coxswain.plan.context.PlanContext;
import java.util.List;

/** Retires the pods of the replicas that an edit or the autoscaler has removed from a job. */
public final class ScaleDown {
  private ScaleDown() {}

  public static PlanContext retireRemovedReplicas(PlanContext context) {
    List<Replica> removed =
        context.attempt().launched().members().stream()
            .filter(replica -> !context.workload().includes(replica))
            .toList();
    if (removed.isEmpty()) {
      return context;
    }
    return context.update(
        status -> {
          for (Replica replica : removed) {
            status.addContainerRestarts(ContainerRestartCount.toStore(context, replica));
            status.attempt().retire(replica);
          }
        });
  }
}
