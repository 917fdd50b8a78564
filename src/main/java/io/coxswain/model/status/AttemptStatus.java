package io.coxswain.model.status;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.CrdField;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of all of a job's replicas. Sets of replicas are ranges of indexes, by role. */
public record AttemptStatus(
    @CrdField("Counted from 0.") int number,
    @CrdField("When its first pod was created.") @Nullable Instant startTime,
    @CrdField("Replicas that have a pod, so that one which vanishes is missed.")
        ReplicaIndexSet launched,
    @CrdField("Replicas that have run.") ReplicaIndexSet ran,
    @CrdField("Every replica has run, which disarms start-timeout.") boolean underWay,
    @CrdField("Replicas that are done, and never run again.") ReplicaIndexSet succeeded,
    @CrdField("Replicas that failed and are not being replaced.") ReplicaIndexSet failed,
    @CrdField("Replicas that have had more than one pod, or were restarted in place.")
        Map<String, ReplicaHistory> replaced,
    @CrdField("Set if the attempt follows a gang restart.") @Nullable RetryDelay delay,
    @CrdField("That restart cost a retry, which a disruption may yet give back.")
        boolean refundable,
    @CrdField("A failure that will end the gang, unless a disruption explains it.")
        @Nullable HeldFailure held,
    @CrdField("Failures of the gang in a row, each within ten minutes of its start.")
        int quickFailures,
    @CrdField("When the replicas that decide success succeeded.") @Nullable Instant decidedAt,
    @CrdField("How many training replicas had a pod in the attempt before.") int previousSize) {

  public static final AttemptStatus FIRST =
      new AttemptStatus(
          0,
          null,
          ReplicaIndexSet.EMPTY,
          ReplicaIndexSet.EMPTY,
          false,
          ReplicaIndexSet.EMPTY,
          ReplicaIndexSet.EMPTY,
          Map.of(),
          null,
          false,
          null,
          0,
          null,
          0);

  public AttemptStatus {
    launched = requireNonNullElse(launched, ReplicaIndexSet.EMPTY);
    ran = requireNonNullElse(ran, ReplicaIndexSet.EMPTY);
    succeeded = requireNonNullElse(succeeded, ReplicaIndexSet.EMPTY);
    failed = requireNonNullElse(failed, ReplicaIndexSet.EMPTY);
  }

  /** The succession of one replica's pods. */
  public record ReplicaHistory(
      @CrdField("Pods of a lower generation are done with.") int generation,
      @CrdField("Set if the last pod failed or was disrupted.") @Nullable RetryDelay delay,
      @CrdField("Failures in a row, each within ten minutes of its start.") int quickFailures,
      @CrdField("How many container exits of the present pod that count has considered.")
          int exitsSeen,
      @CrdField("The last pod failed by itself, and was not disrupted.") boolean failed) {

    public static final ReplicaHistory FIRST = new ReplicaHistory(0, null, 0, 0, false);
  }

  /** The wait before a replacement. */
  public record RetryDelay(@CrdField("Restarts in a row.") int streak, Instant until) {}

  /** A gang's first failure, kept while its peers are heard. */
  public record HeldFailure(
      Instant since, Instant failedAt, String pod, String node, String cause, boolean retryable) {}
}
