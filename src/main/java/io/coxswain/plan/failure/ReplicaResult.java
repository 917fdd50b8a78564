package io.coxswain.plan.failure;

import static java.util.Comparator.comparing;

import io.coxswain.model.Replica;
import io.coxswain.model.observed.ObservedPod;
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
 */
public record ReplicaResult(
    Verdict verdict,
    Replica replica,
    PodLocation pod,
    Instant time,
    Reason reason,
    boolean interrupted,
    @Nullable KubeletDisruption limited) {

  /** Times are whole seconds, so ties are common. On a tie, the milder verdict goes first. */
  public static final Comparator<ReplicaResult> EARLIEST_FIRST =
      comparing(ReplicaResult::time).thenComparing(ReplicaResult::verdict);

  ReplicaResult(Verdict verdict, ObservedPod pod, Instant time, Reason reason) {
    this(verdict, pod.replica(), PodLocation.of(pod), time, reason, false, null);
  }

  public boolean is(Verdict other) {
    return verdict == other;
  }

  /** Whether the result costs a retry or ends the job. */
  public boolean countsAsFailure() {
    return is(Verdict.RETRYABLE) || is(Verdict.PERMANENT);
  }

  public ReplicaResult withTime(Instant other) {
    return new ReplicaResult(verdict, replica, pod, other, reason, interrupted, limited);
  }

  /** The same end, with the verdict that a rule about the whole job gives it. */
  public ReplicaResult withVerdict(Verdict other, Reason why) {
    return new ReplicaResult(other, replica, pod, time, why, interrupted, null);
  }

  ReplicaResult asInterrupted(@Nullable KubeletDisruption limit) {
    return new ReplicaResult(verdict, replica, pod, time, reason, true, limit);
  }
}
