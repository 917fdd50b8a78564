package io.coxswain.plan.failure;

import static java.util.Comparator.comparing;

import io.coxswain.model.Replica;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.ProgramError;
import io.coxswain.model.rules.Verdict;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.plan.reason.PodLocation;
import io.coxswain.plan.reason.Reason;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * How and why a replica's pod ended.
 *
 * @param interrupted something else ended the pod. Under {@code on-disruption: fail} that is so
 *     even though the verdict is a failure
 * @param limited set for a disruption that is free only a limited number of times
 * @param failure set if the pod failed by itself, or stalled
 */
public record ReplicaResult(
    Verdict verdict,
    Replica replica,
    PodLocation pod,
    Instant time,
    Reason reason,
    boolean interrupted,
    @Nullable KubeletDisruption limited,
    @Nullable Failure failure) {

  /** Times are whole seconds, so ties are common. On a tie, the milder verdict goes first. */
  public static final Comparator<ReplicaResult> EARLIEST_FIRST =
      comparing(ReplicaResult::time).thenComparing(ReplicaResult::verdict);

  /** A victim can end before the peer that it lost, so victims go last whatever the times say. */
  public static final Comparator<ReplicaResult> LIKELIEST_CAUSE_FIRST =
      comparing(ReplicaResult::isVictim)
          .thenComparing(ReplicaResult::time)
          .thenComparing(result -> !result.isKnownCulprit())
          .thenComparing(ReplicaResult::verdict);

  /**
   * A failure of a pod's own.
   *
   * @param log the log that may explain it
   * @param diagnosed that log names an error, or matches one of the job's patterns
   */
  public record Failure(ProgramError error, @Nullable LogRequest log, boolean diagnosed) {}

  ReplicaResult(
      Verdict verdict, ObservedPod pod, Instant time, Reason reason, @Nullable Failure failure) {
    this(verdict, pod.replica(), PodLocation.of(pod), time, reason, false, null, failure);
  }

  ReplicaResult(Verdict verdict, ObservedPod pod, Instant time, Reason reason) {
    this(verdict, pod, time, reason, null);
  }

  public boolean is(Verdict other) {
    return verdict == other;
  }

  /** Whether the result costs a retry or ends the job. */
  public boolean countsAsFailure() {
    return is(Verdict.RETRYABLE) || is(Verdict.PERMANENT);
  }

  /** The code of the pod's own end, whatever rules have added to its reason since. */
  public ReasonCode code() {
    return failure == null ? reason.code() : failure.error().code();
  }

  /** Whether the pod's log says that it lost a peer, or waited for one in vain. */
  public boolean isVictim() {
    return code().blamesPeer();
  }

  /** Whether the pod's log shows that the failure was its own. */
  public boolean isKnownCulprit() {
    return failure != null && failure.diagnosed() && !isVictim();
  }

  /** The failure in short, by which a repeat of it is recognised. It is empty for any other end. */
  public String errorSummary() {
    return failure == null ? "" : failure.error().summary();
  }

  public ReplicaResult withTime(Instant other) {
    return new ReplicaResult(verdict, replica, pod, other, reason, interrupted, limited, failure);
  }

  public ReplicaResult withReason(Reason other) {
    return new ReplicaResult(verdict, replica, pod, time, other, interrupted, limited, failure);
  }

  /** The same end, with the verdict that a rule about the whole job gives it. */
  public ReplicaResult withVerdict(Verdict other, Reason why) {
    return new ReplicaResult(other, replica, pod, time, why, interrupted, null, failure);
  }

  ReplicaResult asInterrupted(@Nullable KubeletDisruption limit) {
    return new ReplicaResult(verdict, replica, pod, time, reason, true, limit, failure);
  }
}
