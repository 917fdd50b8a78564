package io.coxswain.model.status;

import io.coxswain.model.CrdSchemaHint;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An entry of {@code status.conditions}. */
public record JobCondition(
    @CrdSchemaHint(
            value = "Created, Running, Restarting, Suspended, Succeeded or Failed.",
            required = true)
        String type,
    @CrdSchemaHint(value = "True or False.", required = true) String status,
    String reason,
    String message,
    @Nullable Instant lastUpdateTime,
    @Nullable Instant lastTransitionTime) {

  public boolean isTrue() {
    return status.equals("True");
  }

  public boolean is(JobState state) {
    return type.equals(state.condition());
  }
}
