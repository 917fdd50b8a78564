package io.coxswain.bus;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Passes items from one event loop to another through a queue of limited size. Items are delivered
 * in order, each after the previous one has been handled. The producer never waits. All methods are
 * thread-safe.
 */
final class BoundedQueue<T> {
  private record Receiver<T>(Context context, Function<T, Future<?>> handler) {}

  private final int capacity;
  private final Queue<T> items = new ArrayDeque<>();
  private @Nullable Receiver<T> receiver;
  private @Nullable Promise<Void> drained;
  private boolean delivering;

  BoundedQueue(int capacity) {
    this.capacity = capacity;
  }

  /** Returns false, and drops the item, if the queue is full. */
  synchronized boolean offer(T item) {
    if (items.size() == capacity) {
      return false;
    }
    items.add(item);
    startDelivering();
    return true;
  }

  /**
   * Starts to deliver items on the given context. Until then they stay queued. If the handler fails
   * for one item, delivery continues with the next.
   */
  synchronized void deliverTo(Context context, Function<T, Future<?>> handler) {
    receiver = new Receiver<>(context, handler);
    startDelivering();
  }

  /** Completes when no delivery is in progress. */
  synchronized Future<Void> idle() {
    if (!delivering) {
      return Future.succeededFuture();
    }
    if (drained == null) {
      drained = Promise.promise();
    }
    return drained.future();
  }

  private void startDelivering() {
    if (!delivering && receiver != null) {
      delivering = true;
      deliverNext(receiver);
    }
  }

  private void deliverNext(Receiver<T> target) {
    target
        .context()
        .runOnContext(
            unused -> {
              T item = poll();
              if (item != null) {
                Future.succeededFuture(item)
                    .compose(target.handler()::apply)
                    .onComplete(outcome -> deliverNext(target));
              }
            });
  }

  private synchronized @Nullable T poll() {
    T item = items.poll();
    delivering = item != null;
    if (!delivering && drained != null) {
      drained.complete();
      drained = null;
    }
    return item;
  }
}
