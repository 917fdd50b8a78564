package io.coxswain.model.status;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.coxswain.model.CrdSchemaHint;
import io.coxswain.model.Replica;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.model.observed.PodState;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The stored record of one attempt, which is one run of all of a job's replicas. */
public record AttemptStatus(
    @CrdSchemaHint("Counted from 0.") int number,
    @CrdSchemaHint("When its first pod was created.") @Nullable Instant startTime,
    @CrdSchemaHint("Gang members that may have been given a pod, so that its loss is noticed.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        ReplicaIndexSet requested,
    @CrdSchemaHint("Replicas that have a pod, so that a pod which vanishes is noticed.")
        ReplicaIndexSet launched,
    @CrdSchemaHint("Replicas that have run.") ReplicaIndexSet ran,
    @CrdSchemaHint("Every replica has run, so start-timeout no longer applies.") boolean underWay,
    @CrdSchemaHint("Replicas that have succeeded, and do not run again.") ReplicaIndexSet succeeded,
    @CrdSchemaHint("Replicas that failed and are not being replaced.") ReplicaIndexSet failed,
    @CrdSchemaHint("Replicas that have had more than one pod, or a container restart.")
        Map<String, ReplicaHistory> replaced,
    @CrdSchemaHint("Set if the attempt follows a gang restart.") @Nullable RetryDelay delay,
    @CrdSchemaHint("That restart cost a retry, which is given back if a disruption explains it.")
        boolean refundable,
    @CrdSchemaHint("A failure that will end the job, unless a disruption explains it.")
        @Nullable HeldFailure held,
    @CrdSchemaHint("Failures of the gang in a row with no progress between them.")
        int quickFailures,
    @CrdSchemaHint("When the replicas that decide success succeeded.") @Nullable Instant decidedAt,
    @CrdSchemaHint("How many training replicas had a pod in the previous attempt.")
        int previousSize,
    @CrdSchemaHint("Set if a pod was replaced because it did not restart in place in time.")
        String lateRestart) {

  public static final AttemptStatus FIRST =
      new AttemptStatus(
          0,
          null,
          ReplicaIndexSet.EMPTY,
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
          0,
          "");

  public AttemptStatus {
    requested = requireNonNullElse(requested, ReplicaIndexSet.EMPTY);
    launched = requireNonNullElse(launched, ReplicaIndexSet.EMPTY);
    ran = requireNonNullElse(ran, ReplicaIndexSet.EMPTY);
    succeeded = requireNonNullElse(succeeded, ReplicaIndexSet.EMPTY);
    failed = requireNonNullElse(failed, ReplicaIndexSet.EMPTY);
  }

  /** Whether a replica has succeeded, or has failed and is not being replaced. */
  public boolean hasEnded(Replica replica) {
    return succeeded.contains(replica) || failed.contains(replica);
  }

  public ReplicaHistory historyOf(Replica replica) {
    // Most attempts replace nothing, and the planner asks this often, so it skips building the key.
    return replaced.isEmpty()
        ? ReplicaHistory.FIRST
        : replaced.getOrDefault(replica.toString(), ReplicaHistory.FIRST);
  }

  /** The incarnation that a replica's current pod has, or that its next pod will have. */
  public PodIncarnation incarnationOf(Replica replica) {
    return new PodIncarnation(number, historyOf(replica).generation());
  }

  /**
   * Whether a pod belongs to an earlier attempt or has been replaced. How a retired pod ends is
   * ignored. It is deleted, unless it restarts in place. A pod whose success still counts in this
   * attempt is kept for its log.
   */
  public boolean isRetired(ObservedPod pod) {
    return pod.incarnation().compareTo(incarnationOf(pod.replica())) < 0
        && !hasSucceededEarlier(pod);
  }

  private boolean hasSucceededEarlier(ObservedPod pod) {
    return pod.incarnation().attempt() < number
        && !pod.gone()
        && pod.state().phase() == PodState.Phase.SUCCEEDED
        && succeeded.contains(pod.replica());
  }

  /** What has happened to one replica's pods in this attempt. */
  public record ReplicaHistory(
      @CrdSchemaHint("Pods of a lower generation are retired.") int generation,
      @CrdSchemaHint("Set if the last pod failed or was disrupted.") @Nullable RetryDelay delay,
      @CrdSchemaHint("Failures in a row with no progress between them.") int quickFailures,
      @CrdSchemaHint("How many container exits of the current pod have been recorded.")
          int exitsSeen,
      @CrdSchemaHint("The same for its init containers.") int initExitsSeen,
      @CrdSchemaHint("The last pod failed by itself, and was not disrupted.") boolean failed) {
    public static final ReplicaHistory FIRST = new ReplicaHistory(0, null, 0, 0, 0, false);
  }

  /** The wait before a replacement. */
  public record RetryDelay(@CrdSchemaHint("Restarts in a row.") int streak, Instant until) {}

  /**
   * A failure that would end a gang's job. It is held for a while, because Kubernetes may yet
   * report that a disruption of a peer caused it.
   */
  public record HeldFailure(
      Instant since,
      Instant failedAt,
      String pod,
      String node,
      @Nullable ReasonCode reason,
      String cause,
      boolean retryable,
      @CrdSchemaHint(
              "A disruption of a gang member counts as a failure, so no success outranks it.")
          boolean memberDisrupted,
      @CrdSchemaHint("The pod only lost a peer, so a peer's own failure outranks this one.")
          boolean victim,
      @CrdSchemaHint("The pod's log shows that the failure was its own, so no stall explains it.")
          boolean culprit) {

    public HeldFailure withMemberDisrupted() {
      return new HeldFailure(
          since, failedAt, pod, node, reason, cause, retryable, true, victim, culprit);
    }
  }
}
