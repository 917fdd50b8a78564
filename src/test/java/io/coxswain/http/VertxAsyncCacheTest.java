package io.coxswain.http;

import static org.assertj.core.api.Assertions.assertThat;


import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class VertxAsyncCacheTest {
  private final List<String> asked = new ArrayList<>();
  private long now;
  private final VertxAsyncCache<String, Boolean> memo =
      new VertxAsyncCache<>(2, HttpTimings.DEFAULT.reviewCacheTtl(), () -> now);

  @Test
  void anAnswerIsKeptBrieflyHoweverOftenItIsUsed() {
    get("a", Future.succeededFuture(true));
    now = HttpTimings.DEFAULT.reviewCacheTtl().toNanos() - 1;
    assertThat(get("a", Future.succeededFuture(false)).result()).isTrue();
    now++;
    assertThat(get("a", Future.succeededFuture(false)).result()).isFalse();
  }

  @Test
  void theOldestAnswerMakesRoom() {
    List.of("a", "b", "c", "c", "b", "a").forEach(key -> get(key, Future.succeededFuture(true)));

    assertThat(asked).containsExactly("a", "b", "c", "a");
  }

  @Test
  void aFailureIsNotKept() {
    assertThat(get("a", Future.failedFuture("away")).failed()).isTrue();
    assertThat(get("a", Future.succeededFuture(true)).result()).isTrue();
  }

  @Test
  void openQuestionsAreShared() {
    Promise<Boolean> answer = Promise.promise();
    get("a", answer.future());
    get("b", answer.future());
    Future<Boolean> shared = get("a", answer.future());

    answer.complete(true);
    assertThat(shared.result()).isTrue();
    assertThat(get("c", answer.future()).result()).isTrue();
    assertThat(asked).containsExactly("a", "b", "c");
  }

  private Future<Boolean> get(String key, Future<Boolean> answer) {
    return memo.get(
        key,
        () -> {
          asked.add(key);
          return answer;
        });
  }
}
