package io.coxswain.plan;

import static java.util.Comparator.comparing;

import io.coxswain.job.Replica;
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
record Ending(
    Verdict verdict,
    Replica replica,
    String pod,
    String node,
    Instant time,
    String cause,
    boolean interrupted,
    @Nullable Allowance allowance) {

  /** Earliest first. Times are whole seconds, and on a tie the milder verdict goes first. */
  static final Comparator<Ending> IN_ORDER = comparing(Ending::time).thenComparing(Ending::verdict);

  enum Verdict {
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

  Ending(Verdict verdict, Replica replica, String pod, String node, Instant time, String cause) {
    this(verdict, replica, pod, node, time, cause, false, null);
  }

  Ending asInterruption(@Nullable Allowance limited) {
    return new Ending(verdict, replica, pod, node, time, cause, true, limited);
  }

  Ending at(Instant other) {
    return new Ending(verdict, replica, pod, node, other, cause, interrupted, allowance);
  }

  /** The same end, with the verdict that a rule of the whole job gives it. */
  Ending judged(Verdict other, String why) {
    return new Ending(other, replica, pod, node, time, why, interrupted, null);
  }

  boolean isFailure() {
    return is(Verdict.RETRYABLE) || is(Verdict.PERMANENT);
  }

  Restarts.Reason asReason() {
    return new Restarts.Reason(pod, node, cause, is(Verdict.RETRYABLE), allowance);
  }

  boolean is(Verdict other) {
    return verdict == other;
  }

  /** Names a pod and where it ran. */
  static String subject(String pod, String node) {
    return "Pod " + pod + (node.isEmpty() ? "" : " on node " + node);
  }
}
