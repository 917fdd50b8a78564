package io.coxswain.model.status;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import io.coxswain.model.CrdSchemaHint;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A job's status: Kubeflow's fields, and our own records under one key.
 *
 * @param own the fields that only the job's kind has, stored beside the others
 */
public record JobStatus(
    @CrdSchemaHint("The last entry is the job's state, and its message the present cause.")
        List<JobCondition> conditions,
    @CrdSchemaHint("Counts of pods, by role.") Map<String, Counts> replicaStatuses,
    @CrdSchemaHint("When the job was started, or last resumed.") @Nullable Instant startTime,
    @CrdSchemaHint("When the job succeeded or failed.") @Nullable Instant completionTime,
    @CrdSchemaHint("Written by Kubeflow Training Operator only.")
        @Nullable Instant lastReconcileTime,
    @CrdSchemaHint("Coxswain's records, from which it carries on after a crash.")
        @Nullable RecoveryStatus coxswain,
    @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> own) {

  public JobStatus {
    own = requireNonNullElse(own, Map.of());
  }

  /** The counts of one role's pods. */
  public record Counts(
      int active,
      int succeeded,
      int failed,
      @CrdSchemaHint("Selects the role's pods, for autoscalers.") String selector,
      @CrdSchemaHint(value = "Not used.", of = LabelSelector.class)
          @Nullable JsonNode labelSelector) {}

  public RecoveryStatus recovery() {
    return requireNonNullElse(coxswain, RecoveryStatus.EMPTY);
  }

  public JobStatus withOwn(Map<String, JsonNode> fields) {
    return new JobStatus(
        conditions,
        replicaStatuses,
        startTime,
        completionTime,
        lastReconcileTime,
        coxswain,
        fields);
  }

  public JobStatus withRecovery(RecoveryStatus other) {
    return new JobStatus(
        conditions, replicaStatuses, startTime, completionTime, lastReconcileTime, other, own);
  }

  public JobState state() {
    return present()
        .flatMap(condition -> JobState.ofCondition(condition.type()))
        .orElse(JobState.PENDING);
  }

  /** Why the job is in its state. */
  public String cause() {
    return present().map(JobCondition::message).orElse("");
  }

  /** Kubeflow Training Operator can finish a job and leave {@code completionTime} out. */
  public Optional<Instant> finishedAt() {
    if (!state().isFinal()) {
      return Optional.empty();
    }
    return Optional.ofNullable(completionTime)
        .or(() -> present().map(JobCondition::lastTransitionTime));
  }

  /**
   * The last true condition. If an earlier one is Succeeded or Failed it wins, since that is final.
   */
  private Optional<JobCondition> present() {
    JobCondition last = null;
    for (JobCondition condition : conditions) {
      Optional<JobState> state = JobState.ofCondition(condition.type());
      if (condition.isTrue() && state.isPresent()) {
        last = condition;
        if (state.get().isFinal()) {
          break;
        }
      }
    }
    return Optional.ofNullable(last);
  }
}
