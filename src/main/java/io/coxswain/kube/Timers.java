package io.coxswain.kube;

import io.vertx.core.Context;
import java.time.Duration;

/** Runs a task later, on the event loop. */
@FunctionalInterface
public interface Timers {
  void after(Duration delay, Runnable task);

  /** Timers that outlive the verticle that happens to set them. */
  static Timers on(Context context) {
    return (delay, task) ->
        context.runOnContext(unused -> context.owner().setTimer(millis(delay), id -> task.run()));
  }

  /** A delay as Vert.x takes it: in whole milliseconds, at least one, and never too short. */
  static long millis(Duration delay) {
    return Math.max(delay.toMillis(), 0) + 1;
  }
}
