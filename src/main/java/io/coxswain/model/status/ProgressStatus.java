package io.coxswain.model.status;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.coxswain.model.CrdSchemaHint;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How far a job's training has got, stored as {@code status.coxswain.progress}. */
public record ProgressStatus(
    @CrdSchemaHint("The latest step that the program has logged.")
        @JsonInclude(JsonInclude.Include.ALWAYS)
        long step,
    @CrdSchemaHint("The step at which that count ends, if the program says.") long total,
    @CrdSchemaHint("Set if the steps are counted within an epoch that the program names.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable Integer epoch,
    @CrdSchemaHint("The number of the last epoch, if the program says.") int lastEpoch,
    @CrdSchemaHint("The recent rate. It is unset once the run that reached this step has ended.")
        double stepsPerSecond,
    @CrdSchemaHint("The step since which the loss has been NaN.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable Long lossNanSince,
    @CrdSchemaHint(value = "When this was recorded.", required = true) Instant time) {

  public TrainingStep position() {
    return new TrainingStep(step, epoch);
  }
}
