package io.coxswain.autoscale;

/** A new size for the job with this UID. */
public record ResizeDecision(String uid, int from, int to, String reason) {

  /** Negative for a shrink. */
  public int change() {
    return to - from;
  }
}
