package io.coxswain.plan.failure;

import static java.util.Comparator.comparing;

import io.coxswain.model.Replica;
import io.coxswain.plan.recovery.RestartRecorder;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * How a replica's pod ended.
 *
 * @param cause a sentence that names the pod
 * @param interrupted the pod did not end by itself, whatever the verdict makes of that
 * @param allowance set for a disruption that is free only so many times
 */
public record ReplicaResult(
    Verdict verdict,
    Replica replica,
    String pod,
    String node,
    Instant time,
    String cause,
    boolean interrupted,
    @Nullable KubeletDisruption allowance) {

  /** Earliest first. Times are whole seconds, and on a tie the milder verdict goes first. */
  public static final Comparator<ReplicaResult> IN_ORDER =
      comparing(ReplicaResult::time).thenComparing(ReplicaResult::verdict);

  public enum Verdict {
    SUCCEEDED,
    /** Not the job's fault: replaced at no cost. */
    DISRUPTED,
    /** Replaced at the cost of one retry. */
    RETRYABLE,
    /** The job fails. */
    PERMANENT,
    /** Not replaced, and the job goes on without it. */
    TOLERATED
  }

  public ReplicaResult(
      Verdict verdict, Replica replica, String pod, String node, Instant time, String cause) {
    this(verdict, replica, pod, node, time, cause, false, null);
  }

  ReplicaResult asInterruption(@Nullable KubeletDisruption limited) {
    return new ReplicaResult(verdict, replica, pod, node, time, cause, true, limited);
  }

  public ReplicaResult at(Instant other) {
    return new ReplicaResult(verdict, replica, pod, node, other, cause, interrupted, allowance);
  }

  /** The same end, with the verdict that a rule of the whole job gives it. */
  public ReplicaResult judged(Verdict other, String why) {
    return new ReplicaResult(other, replica, pod, node, time, why, interrupted, null);
  }

  public boolean isFailure() {
    return is(Verdict.RETRYABLE) || is(Verdict.PERMANENT);
  }

  public RestartRecorder.Reason asReason() {
    return new RestartRecorder.Reason(pod, node, cause, is(Verdict.RETRYABLE), allowance);
  }

  public boolean is(Verdict other) {
    return verdict == other;
  }

  /** Names a pod and where it ran. */
  public static String subject(String pod, String node) {
    return "Pod " + pod + (node.isEmpty() ? "" : " on node " + node);
  }
}
