package io.coxswain.kube.queue;

import io.coxswain.kube.Timers;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Runs tasks that can wait once a burst is over, and then a few at a time, or they would be one.
 */
final class DeferredTasks {
  private static final Duration TICK = Duration.ofMillis(20);
  private static final int AT_ONCE = 16;

  private final Timers timers;
  private final BooleanSupplier congested;
  private final Set<Runnable> waiting = new LinkedHashSet<>();

  DeferredTasks(Timers timers, BooleanSupplier congested) {
    this.timers = timers;
    this.congested = congested;
  }

  /** A task that is waiting already keeps its place. */
  void await(Runnable task) {
    if (waiting.isEmpty()) {
      timers.after(TICK, this::tick);
    }
    waiting.add(task);
  }

  private void tick() {
    List<Runnable> due =
        congested.getAsBoolean() ? List.of() : waiting.stream().limit(AT_ONCE).toList();
    due.forEach(waiting::remove);
    if (!waiting.isEmpty()) {
      timers.after(TICK, this::tick);
    }
    due.forEach(Runnable::run);
  }
}
