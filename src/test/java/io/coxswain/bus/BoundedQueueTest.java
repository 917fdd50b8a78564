package io.coxswain.bus;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BoundedQueueTest {
  private final Vertx vertx = Vertx.vertx();
  private final BoundedQueue<Integer> queue = new BoundedQueue<>(2);
  private final List<Integer> delivered = new CopyOnWriteArrayList<>();

  @AfterEach
  void close() {
    vertx.close().await();
  }

  @Test
  void aStalledReceiverLosesOnlyTheNewestItems() {
    Promise<Void> stall = Promise.promise();
    queue.offer(1);
    queue.deliverTo(
        vertx.getOrCreateContext(),
        item -> {
          delivered.add(item);
          return stall.future();
        });
    eventually(() -> assertThat(delivered).containsExactly(1));

    assertThat(List.of(queue.offer(2), queue.offer(3), queue.offer(4)))
        .containsExactly(true, true, false);

    stall.fail("a failure must not block later items");
    queue.idle().await();
    assertThat(delivered).containsExactly(1, 2, 3);
  }
}
