package io.coxswain.plan;

import static java.util.Comparator.comparing;

import io.coxswain.job.Replica;
import java.time.Instant;
import java.util.Comparator;

/**
 * How a replica's pod ended.
 *
 * @param cause a sentence that names the pod
 * @param evicted it draws on the allowance of free {@link Evictions}
 */
record Ending(
    Verdict verdict,
    Replica replica,
    String pod,
    String node,
    Instant time,
    String cause,
    boolean evicted) {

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
    this(verdict, replica, pod, node, time, cause, false);
  }

  Ending asEviction() {
    return new Ending(verdict, replica, pod, node, time, cause, true);
  }

  Restarts.Reason asReason() {
    return new Restarts.Reason(pod, node, cause, is(Verdict.RETRYABLE), evicted);
  }

  boolean is(Verdict other) {
    return verdict == other;
  }

  /** Names a pod and where it ran. */
  static String subject(String pod, String node) {
    return "Pod " + pod + (node.isEmpty() ? "" : " on node " + node);
  }
}
