package io.coxswain.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An entry of {@code status.conditions}. */
public record Condition(
    @Schema(
            value = "Created, Running, Restarting, Suspended, Succeeded or Failed.",
            required = true)
        String type,
    @Schema(value = "True or False.", required = true) String status,
    String reason,
    String message,
    @Nullable Instant lastUpdateTime,
    @Nullable Instant lastTransitionTime) {

  public boolean holds() {
    return status.equals("True");
  }

  public boolean is(State state) {
    return type.equals(state.condition());
  }
}
