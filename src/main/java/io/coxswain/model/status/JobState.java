package io.coxswain.model.status;

import java.util.Optional;

/** The state of a job. Each state corresponds to one type of condition. */
public enum JobState {
  PENDING("Created"),
  RUNNING("Running"),
  RESTARTING("Restarting"),
  SUSPENDED("Suspended"),
  SUCCEEDED("Succeeded"),
  FAILED("Failed");

  private final String condition;

  JobState(String condition) {
    this.condition = condition;
  }

  public String condition() {
    return condition;
  }

  public boolean isFinal() {
    return this == SUCCEEDED || this == FAILED;
  }

  static Optional<JobState> ofCondition(String type) {
    for (JobState state : values()) {
      if (state.condition.equals(type)) {
        return Optional.of(state);
      }
    }
    return Optional.empty();
  }
}
