package io.coxswain.plan.lifecycle;

import io.coxswain.model.Replica;
import io.coxswain.model.Workload;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.ReplicaResult;
import java.util.List;

/**
 * Stores what a replica that decides success wrote to its termination log. That happens in the
 * write that records the replica's success, since its pod may be deleted at any time after.
 */
public final class ResultRecorder {
  private ResultRecorder() {}

  /** If several replicas decide, the lowest that wrote something wins, whichever ends first. */
  public static PlanContext record(PlanContext context, List<ReplicaResult> successes) {
    PlanContext recorded = context;
    for (ReplicaResult success : successes) {
      Replica replica = success.replica();
      RecoveryStatus known = recorded.recovery();
      boolean wins = known.result().isEmpty() || replica.index() < known.resultIndex();
      String text = wins && decides(context.workload(), replica) ? writtenBy(context, replica) : "";
      if (!text.isEmpty()) {
        recorded = recorded.update(status -> status.setResult(text, replica.index()));
      }
    }
    return recorded;
  }

  private static boolean decides(Workload workload, Replica replica) {
    return replica.role().equals(workload.successRole()) && workload.successRule().decides(replica);
  }

  /**
   * Under {@code FallbackToLogsOnError} a kubelet fills the message from the log, which not every
   * reader of a job may see. It does so only for an exit code other than 0.
   */
  private static String writtenBy(PlanContext context, Replica replica) {
    return context
        .roleOf(replica)
        .map(role -> role.template().mainContainer())
        .flatMap(main -> context.podOf(replica).flatMap(pod -> pod.state().container(main)))
        .map(PodState.Container::ended)
        .filter(end -> end.code() == 0)
        .map(PodState.Termination::message)
        .orElse("");
  }
}
