package io.coxswain.kube;

import io.vertx.core.Context;
import java.time.Duration;

/** Runs a task on the event loop after a delay. Tests substitute a simulated clock for it. */
@FunctionalInterface
public interface Timers {
  void after(Duration delay, Runnable task);

  /**
   * Returns timers that belong to the given context. Vert.x cancels the timers of a verticle when
   * it is undeployed, and these must outlive the verticle that sets them.
   */
  static Timers on(Context context) {
    return (delay, task) ->
        context.runOnContext(unused -> context.owner().setTimer(millis(delay), id -> task.run()));
  }

  /**
   * Converts a delay to the whole milliseconds that Vert.x takes. It rounds up, so that a timer
   * never fires early, and because Vert.x refuses a delay of zero.
   */
  static long millis(Duration delay) {
    return Math.max(delay.toMillis(), 0) + 1;
  }
}
