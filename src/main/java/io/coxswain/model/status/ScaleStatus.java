package io.coxswain.model.status;

import io.coxswain.model.CrdSchemaHint;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The autoscaler's records in {@code status.coxswain.scale}. */
public record ScaleStatus(
    @CrdSchemaHint(
            "The size that the autoscaler chose. Unset until it has, and after a suspension.")
        int replicas,
    @CrdSchemaHint("The last ten changes, oldest first.") List<Change> history) {

  public static final ScaleStatus UNSET = new ScaleStatus(0, List.of());

  private static final int HISTORY = 10;

  /** One decision of the autoscaler. */
  public record Change(Instant time, int from, int to, String reason) {}

  public ScaleStatus after(Change change) {
    Stream<Change> kept = history.stream().skip(Math.max(0, history.size() + 1 - HISTORY));
    return new ScaleStatus(change.to(), Stream.concat(kept, Stream.of(change)).toList());
  }

  /** Forgets the chosen size, which puts the job at its minimum. */
  public ScaleStatus withoutSize() {
    return new ScaleStatus(0, history);
  }
}
