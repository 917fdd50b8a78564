package io.coxswain.http;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Remembers the API server's answers briefly. Callers with the same question share one request, and
 * a failure is not remembered. It belongs to one event loop.
 */
public final class VertxAsyncCache<K, V> {
  private record Answer<V>(V value, long time) {}

  private final int mostAnswers;
  private final Duration lifetime;
  private final LongSupplier nanoTime;
  private final Map<K, Answer<V>> oldestFirst = new LinkedHashMap<>();
  private final Map<K, Future<V>> questions = new HashMap<>();

  public VertxAsyncCache(int mostAnswers, Duration lifetime, LongSupplier nanoTime) {
    this.mostAnswers = mostAnswers;
    this.lifetime = lifetime;
    this.nanoTime = nanoTime;
  }

  public Future<V> get(K key, Supplier<Future<V>> ask) {
    forgetOld();
    Answer<V> known = oldestFirst.get(key);
    if (known != null) {
      return Future.succeededFuture(known.value());
    }
    Future<V> open = questions.get(key);
    if (open != null) {
      return open;
    }
    Future<V> question = ask.get();
    questions.put(key, question);
    return question.andThen(
        result -> {
          questions.remove(key);
          if (result.succeeded()) {
            oldestFirst.put(key, new Answer<>(result.result(), nanoTime.getAsLong()));
          }
        });
  }

  private void forgetOld() {
    long now = nanoTime.getAsLong();
    Iterator<Answer<V>> answers = oldestFirst.values().iterator();
    while (answers.hasNext()) {
      boolean fresh = now - answers.next().time() < lifetime.toNanos();
      if (fresh && oldestFirst.size() <= mostAnswers) {
        return;
      }
      answers.remove();
    }
  }
}
