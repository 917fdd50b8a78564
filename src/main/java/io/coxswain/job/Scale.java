package io.coxswain.job;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The autoscaler's records in {@code status.coxswain.scale}. */
public record Scale(
    @Schema("The size that the autoscaler chose. Unset until it has, and after a suspension.")
        int replicas,
    @Schema("The last ten changes, oldest first.") List<Change> history) {

  public static final Scale UNSET = new Scale(0, List.of());

  private static final int HISTORY = 10;

  /** One decision of the autoscaler. */
  public record Change(Instant time, int from, int to, String reason) {}

  public Scale after(Change change) {
    Stream<Change> kept = history.stream().skip(Math.max(0, history.size() + 1 - HISTORY));
    return new Scale(change.to(), Stream.concat(kept, Stream.of(change)).toList());
  }

  /** With no size chosen, so that the job is at its least. */
  public Scale withdrawn() {
    return new Scale(0, history);
  }
}
