package io.coxswain.http;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import io.coxswain.kube.ThreadOwner;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Adapts Caffeine's {@link AsyncCache} to Vert.x futures. Concurrent callers with the same key
 * share one load, and a failure is not cached.
 *
 * <p>One event loop owns each instance. Caffeine is given no threads, so a cached value is returned
 * as a completed future, and other callbacks run on the event loop that completes the load.
 */
public final class VertxAsyncCache<K, V> {
  private final ThreadOwner owner = new ThreadOwner();

  /** Failures travel as values, because Caffeine logs a stack trace for each failed future. */
  private final AsyncCache<K, AsyncResult<V>> cache;

  public VertxAsyncCache(int maxSize, Duration ttl, LongSupplier nanoTime) {
    cache =
        Caffeine.newBuilder()
            .maximumSize(maxSize)
            // expireAfterWrite would scan all the loads in flight on each miss, and a flood of
            // invalid tokens can queue thousands of them.
            .expireAfter(Expiry.<K, AsyncResult<V>>creating((key, value) -> ttl))
            .ticker(nanoTime::getAsLong)
            .executor(Runnable::run)
            .buildAsync();
  }

  public Future<V> get(K key, Supplier<Future<V>> loader) {
    assert owner.isCurrent();
    CompletableFuture<AsyncResult<V>> fresh = new CompletableFuture<>();
    CompletableFuture<AsyncResult<V>> shared = cache.get(key, (unused, executor) -> fresh);
    // The loader runs outside Caffeine's mapping function, which must not modify the cache. A
    // loader can do so indirectly, by completing the load of another key.
    if (shared == fresh) {
      Future.succeededFuture()
          .compose(unused -> loader.get())
          .onComplete(
              result -> {
                assert owner.isCurrent();
                if (result.failed()) {
                  cache.asMap().remove(key, fresh);
                }
                fresh.complete(result);
              });
    }
    return Future.fromCompletionStage(shared)
        .compose(result -> Future.future(promise -> promise.handle(result)));
  }
}
