package io.coxswain.operator.reconcile;

/** Hears of each pass over a job, on the event loop. */
@FunctionalInterface
public interface ReconcileListener {
  /**
   * Called when a pass has ended.
   *
   * @param waitedNanos from the first call for the pass until it began
   * @param failed it ended in an exception
   */
  void passed(long waitedNanos, long tookNanos, boolean failed);
}
