package io.coxswain.model.status;

import io.coxswain.model.CrdSchemaHint;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One period for which a job was suspended. */
public record SuspensionRecord(
    Instant time,
    @CrdSchemaHint("Unset while the job is suspended.") @Nullable Instant resumeTime,
    @CrdSchemaHint("The job's attempt when it was suspended.") int attempt,
    @CrdSchemaHint("When that attempt began. Unset if it had no pod yet.")
        @Nullable Instant attemptStartTime) {

  public SuspensionRecord resumedAt(Instant now) {
    return new SuspensionRecord(time, now, attempt, attemptStartTime);
  }
}
