package io.coxswain.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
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
public record Status(
    @Schema("The last entry is the job's state, and its message the present cause.")
        List<Condition> conditions,
    @Schema("Counts of pods, by role.") Map<String, Counts> replicaStatuses,
    @Schema("When the job was started, or last resumed.") @Nullable Instant startTime,
    @Schema("When the job succeeded or failed.") @Nullable Instant completionTime,
    @Schema("Written by Kubeflow Training Operator only.") @Nullable Instant lastReconcileTime,
    @Schema("Coxswain's records, from which it carries on after a crash.")
        @Nullable Ledger coxswain,
    @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> own) {

  public Status {
    own = requireNonNullElse(own, Map.of());
  }

  /** How one role's pods stand. */
  public record Counts(
      int active,
      int succeeded,
      int failed,
      @Schema("Selects the role's pods, for autoscalers.") String selector,
      @Schema(value = "Not used.", of = LabelSelector.class) @Nullable JsonNode labelSelector) {}

  public Ledger ledger() {
    return requireNonNullElse(coxswain, Ledger.EMPTY);
  }

  public Status withOwn(Map<String, JsonNode> fields) {
    return new Status(
        conditions,
        replicaStatuses,
        startTime,
        completionTime,
        lastReconcileTime,
        coxswain,
        fields);
  }

  public State state() {
    return present()
        .flatMap(condition -> State.ofCondition(condition.type()))
        .orElse(State.PENDING);
  }

  /** Why the job is in its state. */
  public String cause() {
    return present().map(Condition::message).orElse("");
  }

  /** Kubeflow Training Operator can finish a job and leave {@code completionTime} out. */
  public Optional<Instant> finishedAt() {
    if (!state().isFinal()) {
      return Optional.empty();
    }
    return Optional.ofNullable(completionTime)
        .or(() -> present().map(Condition::lastTransitionTime));
  }

  /** The last condition that holds, unless an earlier one is an outcome, which never changes. */
  private Optional<Condition> present() {
    Condition last = null;
    for (Condition condition : conditions) {
      Optional<State> state = State.ofCondition(condition.type());
      if (condition.holds() && state.isPresent()) {
        last = condition;
        if (state.get().isFinal()) {
          break;
        }
      }
    }
    return Optional.ofNullable(last);
  }
}
