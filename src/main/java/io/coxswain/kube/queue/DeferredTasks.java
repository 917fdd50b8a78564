package io.coxswain.kube.queue;

import io.coxswain.kube.Timers;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Delays low-priority tasks until a burst ends. It then runs a few at a time, so that they do not
 * cause another burst. The queue's event loop owns it.
 */
final class DeferredTasks {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);
  private static final int TASKS_PER_POLL = 16;

  private final Timers timers;
  private final BooleanSupplier congested;
  private final Set<Runnable> waiting = new LinkedHashSet<>();

  DeferredTasks(Timers timers, BooleanSupplier congested) {
    this.timers = timers;
    this.congested = congested;
  }

  /** Adds a task. One that is already waiting keeps its place, and runs only once. */
  void add(Runnable task) {
    if (waiting.isEmpty()) {
      timers.after(POLL_INTERVAL, this::poll);
    }
    waiting.add(task);
  }

  private void poll() {
    List<Runnable> due =
        congested.getAsBoolean() ? List.of() : waiting.stream().limit(TASKS_PER_POLL).toList();
    due.forEach(waiting::remove);
    if (!waiting.isEmpty()) {
      timers.after(POLL_INTERVAL, this::poll);
    }
    due.forEach(Runnable::run);
  }
}
