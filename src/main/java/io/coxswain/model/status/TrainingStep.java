package io.coxswain.model.status;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.coxswain.model.CrdSchemaHint;
import org.jspecify.annotations.Nullable;

/** A position in a training run, as its program printed it. */
public record TrainingStep(
    @JsonInclude(JsonInclude.Include.ALWAYS) long step,
    @CrdSchemaHint("Set if the steps are counted within an epoch that the program names.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable Integer epoch)
    implements Comparable<TrainingStep> {

  @Override
  public int compareTo(TrainingStep other) {
    int byEpoch =
        Integer.compare(requireNonNullElse(epoch, -1), requireNonNullElse(other.epoch, -1));
    return byEpoch != 0 ? byEpoch : Long.compare(step, other.step);
  }

  @Override
  public String toString() {
    return "step " + step + (epoch == null ? "" : " of epoch " + epoch);
  }
}
