package io.coxswain.plan.lifecycle;

import io.coxswain.model.status.JobState;
import io.coxswain.plan.reason.Reason;
import java.time.Instant;

/**
 * The end of a job.
 *
 * @param time when the cause happened, by which competing outcomes are ranked
 * @param podAtFault the name of the pod that made the job fail, or empty if no one pod did
 */
public record JobOutcome(
    JobState state, Instant time, Reason reason, String podAtFault, LivePods livePods) {

  /** The least that is done with the pods that still run, whatever {@code cleanPodPolicy} says. */
  public enum LivePods {
    BY_POLICY,
    /** The job was told not to run any longer. */
    STOP,
    /** The job could not start, so its live pods are of no use to anyone. */
    DELETE
  }

  static JobOutcome succeeded(Instant time, Reason reason) {
    return new JobOutcome(JobState.SUCCEEDED, time, reason, "", LivePods.BY_POLICY);
  }

  public static JobOutcome failed(Instant time, Reason reason) {
    return new JobOutcome(JobState.FAILED, time, reason, "", LivePods.BY_POLICY);
  }

  public static JobOutcome failedToStart(Instant time, Reason reason) {
    return new JobOutcome(JobState.FAILED, time, reason, "", LivePods.DELETE);
  }

  public JobOutcome blaming(String pod) {
    return new JobOutcome(state, time, reason, pod, livePods);
  }

  public JobOutcome stoppingPods() {
    return new JobOutcome(state, time, reason, podAtFault, LivePods.STOP);
  }

  public JobOutcome withTime(Instant other) {
    return new JobOutcome(state, other, reason, podAtFault, livePods);
  }

  JobOutcome withReason(Reason other) {
    return new JobOutcome(state, time, other, podAtFault, livePods);
  }
}
