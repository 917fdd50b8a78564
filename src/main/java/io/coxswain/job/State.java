package io.coxswain.job;

import java.util.Optional;

/** Where a job stands. Each state is the type of one condition. */
public enum State {
  PENDING("Created"),
  RUNNING("Running"),
  RESTARTING("Restarting"),
  SUSPENDED("Suspended"),
  SUCCEEDED("Succeeded"),
  FAILED("Failed");

  private final String condition;

  State(String condition) {
    this.condition = condition;
  }

  public String condition() {
    return condition;
  }

  public boolean isFinal() {
    return this == SUCCEEDED || this == FAILED;
  }

  static Optional<State> ofCondition(String type) {
    for (State state : values()) {
      if (state.condition.equals(type)) {
        return Optional.of(state);
      }
    }
    return Optional.empty();
  }
}
