package io.coxswain.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(VertxExtension.class)
class VertxAsyncCacheTest {
  private static final Duration TTL = Duration.ofSeconds(10);

  private final List<String> loaded = new ArrayList<>();
  private long now;
  private final VertxAsyncCache<String, Boolean> cache = new VertxAsyncCache<>(2, TTL, () -> now);

  @Test
  void aValueExpiresAfterItsTtlHoweverOftenItIsRead() {
    get("a", Future.succeededFuture(true));
    now = TTL.toNanos() - 1;
    assertThat(get("a", Future.succeededFuture(false)).result()).isTrue();
    now++;
    assertThat(get("a", Future.succeededFuture(false)).result()).isFalse();
  }

  @Test
  void theTtlStartsWhenTheLoadCompletes() {
    Promise<Boolean> slow = Promise.promise();
    get("a", slow.future());
    now += TTL.toNanos();
    slow.complete(true);

    now += TTL.toNanos() - 1;
    assertThat(get("a", Future.succeededFuture(false)).result()).isTrue();
    now++;
    assertThat(get("a", Future.succeededFuture(false)).result()).isFalse();
  }

  @Test
  void noMoreValuesThanTheLimitAreKept() {
    List<String> keys = List.of("a", "b", "c", "d");
    keys.forEach(key -> get(key, Future.succeededFuture(true)));

    assertThat(keys)
        .filteredOn(key -> get(key, Promise.<Boolean>promise().future()).succeeded())
        .hasSize(2);
  }

  @Test
  void aFailureIsNotCached() {
    assertThat(get("a", Future.failedFuture("away")).failed()).isTrue();
    assertThat(get("a", Future.succeededFuture(true)).result()).isTrue();
  }

  @Test
  void everyCallerGetsTheOriginalCauseOfASharedFailure() {
    Promise<Boolean> load = Promise.promise();
    List<Future<Boolean>> callers = List.of(get("a", load.future()), get("a", load.future()));
    HttpProblem problem = new HttpProblem(429, "Too many.");

    load.fail(problem);

    assertThat(callers).allSatisfy(caller -> assertThat(caller.cause()).isSameAs(problem));
    assertThat(get("a", Future.succeededFuture(true)).result()).isTrue();
  }

  @Test
  void loadsInFlightAreSharedEvenBeyondTheLimit() {
    Promise<Boolean> load = Promise.promise();
    List.of("a", "b", "c").forEach(key -> get(key, load.future()));
    List<Future<Boolean>> shared =
        List.of(get("a", load.future()), get("b", load.future()), get("c", load.future()));

    load.complete(true);

    assertThat(shared).allSatisfy(caller -> assertThat(caller.result()).isTrue());
    assertThat(loaded).containsExactly("a", "b", "c");
  }

  @Test
  void callbacksRunOnTheCallersEventLoop(Vertx vertx, VertxTestContext test) {
    Context loop = vertx.getOrCreateContext();
    loop.runOnContext(
        unused -> {
          Thread loopThread = Thread.currentThread();
          Future<Boolean> load = vertx.timer(1).map(true);
          Future.all(
                  get("a", load).map(value -> Thread.currentThread()),
                  get("a", load).map(value -> Thread.currentThread()))
              .map(threads -> assertThat(threads.<Thread>list()).containsOnly(loopThread))
              .onComplete(test.succeedingThenComplete());
        });
  }

  private Future<Boolean> get(String key, Future<Boolean> load) {
    return cache.get(
        key,
        () -> {
          loaded.add(key);
          return load;
        });
  }
}
