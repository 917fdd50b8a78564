package io.coxswain.kube.queue;

import static java.util.Comparator.comparingInt;

import io.coxswain.kube.ThreadOwner;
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
 * Runs a limited number of asynchronous tasks at once, round-robin by key, so that the tasks of one
 * key cannot delay those of the others. The event loop that submits the tasks owns it.
 */
public final class FairTaskQueue {
  private static final class KeyQueue {
    final String key;

    /** Completing one of these starts its task. */
    final Deque<Promise<Void>> waiting = new ArrayDeque<>();

    int running;

    KeyQueue(String key) {
      this.key = key;
    }
  }

  private final ThreadOwner owner = new ThreadOwner();
  private final int maxRunning;
  private final int maxRunningPerKey;
  private final int maxWaiting;
  private final Map<String, KeyQueue> queues = new HashMap<>();
  private final Set<KeyQueue> ready = new LinkedHashSet<>();
  private int running;
  private int waiting;
  private boolean dispatching;

  public FairTaskQueue(int maxRunning, int maxRunningPerKey, int maxWaiting) {
    this.maxRunning = maxRunning;
    this.maxRunningPerKey = maxRunningPerKey;
    this.maxWaiting = maxWaiting;
  }

  /**
   * Queues a task. If too many are waiting, the newest task of the key with the longest queue fails
   * with a {@link RejectedExecutionException}.
   */
  public <T> Future<T> submit(String key, Supplier<Future<T>> task) {
    assert owner.isCurrent();
    KeyQueue queue = queues.computeIfAbsent(key, KeyQueue::new);
    Promise<Void> start = Promise.promise();
    Future<T> result = start.future().compose(unused -> run(queue, task));
    queue.waiting.add(start);
    waiting++;
    update(queue);
    dispatch();
    if (waiting > maxWaiting) {
      rejectOne();
    }
    return result;
  }

  private <T> Future<T> run(KeyQueue queue, Supplier<Future<T>> task) {
    return Future.succeededFuture()
        .compose(unused -> task.get())
        .andThen(
            unused -> {
              running--;
              queue.running--;
              update(queue);
              dispatch();
            });
  }

  private void dispatch() {
    assert owner.isCurrent();
    if (dispatching) {
      return; // A task completed synchronously. The loop further up the stack continues.
    }
    dispatching = true;
    try {
      while (running < maxRunning && !ready.isEmpty()) {
        KeyQueue queue = ready.iterator().next();
        ready.remove(queue);
        Promise<Void> start = queue.waiting.remove();
        waiting--;
        running++;
        queue.running++;
        update(queue);
        start.complete();
      }
    } finally {
      dispatching = false;
    }
  }

  private void rejectOne() {
    KeyQueue longest =
        Collections.max(queues.values(), comparingInt(queue -> queue.waiting.size()));
    Promise<Void> start = longest.waiting.removeLast();
    waiting--;
    update(longest);
    start.fail(new RejectedExecutionException("too many requests are waiting"));
  }

  /** Keeps a key in the rotation only while it can start a task, and forgets it once it is idle. */
  private void update(KeyQueue queue) {
    if (!queue.waiting.isEmpty() && queue.running < maxRunningPerKey) {
      ready.add(queue);
    } else {
      ready.remove(queue);
    }
    if (queue.waiting.isEmpty() && queue.running == 0) {
      queues.remove(queue.key);
    }
  }
}
