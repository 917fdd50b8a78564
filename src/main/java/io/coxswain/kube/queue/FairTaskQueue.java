package io.coxswain.kube.queue;

import static java.util.Comparator.comparingInt;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;

/**
 * Runs a bounded number of asynchronous tasks at once, round-robin by key, so that the tasks of one
 * key cannot hold up those of the others. It belongs to one event loop.
 */
public final class FairTaskQueue {
  private static final class Lane {
    final String key;

    /** Completing one of these starts its task. */
    final Deque<Promise<Void>> waiting = new ArrayDeque<>();

    int running;

    Lane(String key) {
      this.key = key;
    }
  }

  private final int maxRunning;
  private final int maxRunningPerKey;
  private final int maxWaiting;
  private final Map<String, Lane> lanes = new HashMap<>();
  private final Set<Lane> ready = new LinkedHashSet<>();
  private int running;
  private int waiting;
  private boolean starting;

  public FairTaskQueue(int maxRunning, int maxRunningPerKey, int maxWaiting) {
    this.maxRunning = maxRunning;
    this.maxRunningPerKey = maxRunningPerKey;
    this.maxWaiting = maxWaiting;
  }

  /**
   * When too many tasks wait, the newest one of the key that has the most fails with a {@link
   * RejectedExecutionException}.
   */
  public <T> Future<T> submit(String key, Supplier<Future<T>> task) {
    Lane lane = lanes.computeIfAbsent(key, Lane::new);
    Promise<Void> turn = Promise.promise();
    Future<T> result = turn.future().compose(unused -> run(lane, task));
    lane.waiting.add(turn);
    waiting++;
    update(lane);
    startWhatFits();
    if (waiting > maxWaiting) {
      rejectOne();
    }
    return result;
  }

  private <T> Future<T> run(Lane lane, Supplier<Future<T>> task) {
    return Future.succeededFuture()
        .compose(unused -> task.get())
        .andThen(
            unused -> {
              running--;
              lane.running--;
              update(lane);
              startWhatFits();
            });
  }

  private void startWhatFits() {
    if (starting) {
      return; // A task has ended at once, and the loop below will go on.
    }
    starting = true;
    try {
      while (running < maxRunning && !ready.isEmpty()) {
        Lane lane = ready.iterator().next();
        ready.remove(lane);
        Promise<Void> turn = lane.waiting.remove();
        waiting--;
        running++;
        lane.running++;
        update(lane);
        turn.complete();
      }
    } finally {
      starting = false;
    }
  }

  private void rejectOne() {
    Lane longest = Collections.max(lanes.values(), comparingInt(lane -> lane.waiting.size()));
    Promise<Void> turn = longest.waiting.removeLast();
    waiting--;
    update(longest);
    turn.fail(new RejectedExecutionException("too many requests are waiting"));
  }

  private void update(Lane lane) {
    if (!lane.waiting.isEmpty() && lane.running < maxRunningPerKey) {
      ready.add(lane);
    } else {
      ready.remove(lane);
    }
    if (lane.waiting.isEmpty() && lane.running == 0) {
      lanes.remove(lane.key);
    }
  }
}
