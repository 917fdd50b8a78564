package io.coxswain.job;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of all of a job's replicas. Sets of replicas are ranges of indexes, by role. */
public record Attempt(
    @Schema("Counted from 0.") int number,
    @Schema("When its first pod was created.") @Nullable Instant startTime,
    @Schema("Replicas that have a pod, so that one which vanishes is missed.") Roster launched,
    @Schema("Replicas that have run.") Roster ran,
    @Schema("Every replica has run, which disarms start-timeout.") boolean underWay,
    @Schema("Replicas that are done, and never run again.") Roster succeeded,
    @Schema("Replicas that failed and are not being replaced.") Roster failed,
    @Schema("Replicas that have had more than one pod, or were restarted in place.")
        Map<String, Lineage> replaced,
    @Schema("Set if the attempt follows a gang restart.") @Nullable Delay delay,
    @Schema("That restart cost a retry, which a disruption may yet give back.") boolean refundable,
    @Schema("A failure that will end the gang, unless a disruption explains it.")
        @Nullable Held held,
    @Schema("Failures of the gang in a row, each within ten minutes of its start.")
        int quickFailures,
    @Schema("When the replicas that decide success succeeded.") @Nullable Instant decidedAt,
    @Schema("How many training replicas had a pod in the attempt before.") int previousSize) {

  public static final Attempt FIRST =
      new Attempt(
          0,
          null,
          Roster.EMPTY,
          Roster.EMPTY,
          false,
          Roster.EMPTY,
          Roster.EMPTY,
          Map.of(),
          null,
          false,
          null,
          0,
          null,
          0);

  public Attempt {
    launched = requireNonNullElse(launched, Roster.EMPTY);
    ran = requireNonNullElse(ran, Roster.EMPTY);
    succeeded = requireNonNullElse(succeeded, Roster.EMPTY);
    failed = requireNonNullElse(failed, Roster.EMPTY);
  }

  /** The succession of one replica's pods. */
  public record Lineage(
      @Schema("Pods of a lower generation are done with.") int generation,
      @Schema("Set if the last pod failed or was disrupted.") @Nullable Delay delay,
      @Schema("Failures in a row, each within ten minutes of its start.") int quickFailures,
      @Schema("How many container exits of the present pod that count has considered.")
          int exitsSeen,
      @Schema("The last pod failed by itself, and was not disrupted.") boolean failed) {

    public static final Lineage FIRST = new Lineage(0, null, 0, 0, false);
  }

  /** The wait before a replacement. */
  public record Delay(@Schema("Restarts in a row.") int streak, Instant until) {}

  /** A gang's first failure, kept while its peers are heard. */
  public record Held(
      Instant since, Instant failedAt, String pod, String node, String cause, boolean retryable) {}
}
