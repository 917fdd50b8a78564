package io.coxswain.autoscale;

/** The autoscaler's decision to change the number of trainers of the job with this UID. */
public record ResizeDecision(String uid, int from, int to, String reason) {

  /** The number of trainers added, which is negative for a shrink. */
  public int change() {
    return to - from;
  }
}
