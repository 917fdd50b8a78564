package io.coxswain.operator;

import io.vertx.core.Context;

/**
 * Runs tasks later on the event loop. The reconcile loop and the GC use it in place of Vert.x, so
 * that the simulation can run them on a virtual clock.
 */
public interface Scheduler {
  /** A task that is waiting for its time. */
  @FunctionalInterface
  interface Timer {
    Timer NONE = () -> {};

    /** Does nothing if the task has already run. */
    void cancel();
  }

  /** Runs a task after those that are already queued. */
  void execute(Runnable task);

  /** Runs a task after a delay of at least one millisecond. */
  Timer schedule(long millis, Runnable task);

  /** Returns the scheduler of a Vert.x context. A verticle's timers end with the verticle. */
  static Scheduler on(Context context) {
    return new Scheduler() {
      @Override
      public void execute(Runnable task) {
        context.runOnContext(unused -> task.run());
      }

      @Override
      public Timer schedule(long millis, Runnable task) {
        long id = context.owner().setTimer(millis, unused -> task.run());
        return () -> context.owner().cancelTimer(id);
      }
    };
  }
}
