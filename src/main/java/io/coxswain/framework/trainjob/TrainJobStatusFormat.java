package io.coxswain.framework.trainjob;

import io.coxswain.framework.StatusFormat;
import io.coxswain.model.status.JobCondition;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.text.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Stores a TrainJob's status as Kubeflow Trainer does. Its SDK says that a job is running only
 * while there are no conditions at all, so the conditions that other kinds have go under {@code
 * coxswain.job}, together with their counts and times.
 */
final class TrainJobStatusFormat implements StatusFormat {
  private static final String CONDITIONS = "conditions";
  private static final String COMPLETE = "Complete";
  private static final List<String> NESTED =
      List.of(CONDITIONS, "replicaStatuses", "startTime", "completionTime", "lastReconcileTime");

  @Override
  public boolean nestsCommonFields() {
    return true;
  }

  @Override
  public ObjectNode write(JobStatus status) {
    ObjectNode stored = COMMON.write(status);
    ObjectNode nested = Json.object().setAll(stored);
    nested
        .retain(NESTED)
        .put("state", status.state() == JobState.SUCCEEDED ? COMPLETE : stateOf(status.state()));
    stored.remove(NESTED).withObjectProperty("coxswain").set("job", nested);
    List<TrainJobStatus.Condition> conditions =
        status.conditions().stream().flatMap(each -> publish(each, status).stream()).toList();
    return conditions.isEmpty()
        ? stored
        : stored.set(CONDITIONS, Json.MAPPER.valueToTree(conditions));
  }

  /**
   * A status without our key is Kubeflow Trainer's, or was copied from another cluster by Kueue.
   */
  @Override
  public JsonNode read(JsonNode stored) {
    if (!(stored.deepCopy() instanceof ObjectNode status)) {
      return stored;
    }
    if (status.at("/coxswain/job") instanceof ObjectNode nested) {
      return status.without(CONDITIONS).setAll(nested.retain(NESTED));
    }
    for (JsonNode each : status.path(CONDITIONS)) {
      if (each instanceof ObjectNode condition && Json.text(condition, "type").equals(COMPLETE)) {
        condition.put("type", JobState.SUCCEEDED.condition());
      }
    }
    return status;
  }

  private static String stateOf(JobState state) {
    return state == JobState.PENDING ? "Pending" : state.condition();
  }

  private static Optional<TrainJobStatus.Condition> publish(
      JobCondition condition, JobStatus status) {
    String type = condition.is(JobState.SUCCEEDED) ? COMPLETE : condition.type();
    String reason =
        switch (type) {
          case "Suspended" -> condition.isTrue() ? "Suspended" : "Resumed";
          case COMPLETE -> "AllJobsCompleted";
          case "Failed" -> reasonOfFailure(status);
          default -> "";
        };
    return reason.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new TrainJobStatus.Condition(
                type,
                condition.status(),
                reason,
                condition.message(),
                condition.lastTransitionTime(),
                0));
  }

  private static String reasonOfFailure(JobStatus status) {
    ReasonCode code = status.recovery().reason();
    if (code == ReasonCode.DEADLINE_EXCEEDED) {
      return code.toString();
    }
    if (code == ReasonCode.INVALID_SPEC) {
      return status.cause().contains("TrainingRuntime")
          ? "TrainingRuntimeNotSupported"
          : code.toString();
    }
    JsonNode policy = Json.parse(status.recovery().snapshot()).at("/template/spec/failurePolicy");
    if (!policy.isObject() || status.recovery().podAtFault().isEmpty()) {
      return "FailedJobs";
    }
    boolean hasFailRule =
        policy
            .path("rules")
            .valueStream()
            .anyMatch(rule -> Json.text(rule, "action").equals(FailureRules.FAIL));
    boolean usedUpRestarts =
        code == ReasonCode.BACKOFF_LIMIT_EXCEEDED && policy.path("maxRestarts").asInt(0) > 0;
    return hasFailRule && !usedUpRestarts ? "FailJobSetFailurePolicyAction" : "ReachedMaxRestarts";
  }
}
