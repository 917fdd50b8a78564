package io.coxswain.framework.kubeflow;

import io.coxswain.framework.StatusFormat;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.ReasonCode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Ends an MPIJob's conditions as its clients know them. A failure by a limit has the reason that a
 * Kubernetes Job would give, and {@code Running} is false even if it never was true. The planner
 * builds no status for a job that has finished, so this needs no undoing.
 */
final class MpiJobStatusFormat implements StatusFormat {

  @Override
  public ObjectNode write(JobStatus status) {
    ObjectNode stored = COMMON.write(status);
    ArrayNode conditions = stored.withArrayProperty("conditions");
    if (!status.state().isFinal()
        || !(conditions.get(conditions.size() - 1) instanceof ObjectNode outcome)) {
      return stored;
    }
    ReasonCode reason = status.recovery().reason();
    if (reason == ReasonCode.DEADLINE_EXCEEDED || reason == ReasonCode.BACKOFF_LIMIT_EXCEEDED) {
      outcome.put("reason", reason.toString());
    }
    if (status.conditions().stream().noneMatch(each -> each.is(JobState.RUNNING))) {
      conditions.insert(
          conditions.size() - 1,
          outcome
              .deepCopy()
              .put("type", JobState.RUNNING.condition())
              .put("status", "False")
              .put("message", "The job has ended"));
    }
    return stored;
  }
}
