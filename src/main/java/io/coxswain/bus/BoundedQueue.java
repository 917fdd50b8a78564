package io.coxswain.bus;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A bounded queue from one event loop to another. Its items are taken in order, each when the one
 * before is done with, and the side that offers never waits.
 */
final class BoundedQueue<T> {
  private record Taker<T>(Context context, Function<T, Future<?>> take) {}

  private final int capacity;
  private final Queue<T> items = new ArrayDeque<>();
  private @Nullable Taker<T> taker;
  private @Nullable Promise<Void> emptied;
  private boolean taking;

  BoundedQueue(int capacity) {
    this.capacity = capacity;
  }

  /** False if the queue is full, and the item is left out. */
  synchronized boolean offer(T item) {
    if (items.size() == capacity) {
      return false;
    }
    items.add(item);
    wake();
    return true;
  }

  /** Items wait until this is called. One that fails does not hold up the next. */
  synchronized void deliverTo(Context context, Function<T, Future<?>> take) {
    taker = new Taker<>(context, take);
    wake();
  }

  /** Completes when nothing is being delivered. */
  synchronized Future<Void> idle() {
    if (!taking) {
      return Future.succeededFuture();
    }
    if (emptied == null) {
      emptied = Promise.promise();
    }
    return emptied.future();
  }

  private void wake() {
    if (!taking && taker != null) {
      taking = true;
      takeSoon(taker);
    }
  }

  private void takeSoon(Taker<T> to) {
    to.context()
        .runOnContext(
            unused -> {
              T item = next();
              if (item != null) {
                Future.succeededFuture(item)
                    .compose(to.take()::apply)
                    .onComplete(outcome -> takeSoon(to));
              }
            });
  }

  private synchronized @Nullable T next() {
    T item = items.poll();
    taking = item != null;
    if (!taking && emptied != null) {
      emptied.complete();
      emptied = null;
    }
    return item;
  }
}
