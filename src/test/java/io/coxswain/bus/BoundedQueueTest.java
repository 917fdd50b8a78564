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
  private final BoundedQueue<Integer> handover = new BoundedQueue<>(2);
  private final List<Integer> taken = new CopyOnWriteArrayList<>();

  @AfterEach
  void close() {
    vertx.close().await();
  }

  @Test
  void aStalledTakerFillsTheQueueAndLosesOnlyTheNewest() {
    Promise<Void> stall = Promise.promise();
    handover.offer(1);
    handover.deliverTo(
        vertx.getOrCreateContext(),
        item -> {
          taken.add(item);
          return stall.future();
        });
    eventually(() -> assertThat(taken).containsExactly(1));

    assertThat(List.of(handover.offer(2), handover.offer(3), handover.offer(4)))
        .containsExactly(true, true, false);

    stall.fail("which holds up nothing");
    handover.idle().await();
    assertThat(taken).containsExactly(1, 2, 3);
  }
}
