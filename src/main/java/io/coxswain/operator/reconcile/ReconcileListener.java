package io.coxswain.operator.reconcile;

/** Is called after each pass over a job, on the operator's event loop. */
@FunctionalInterface
public interface ReconcileListener {
  /**
   * Reports a pass that has ended.
   *
   * @param waitedNanos the time from the first request for the pass until it began
   * @param failed whether it ended in an exception
   */
  void passed(long waitedNanos, long tookNanos, boolean failed);
}
