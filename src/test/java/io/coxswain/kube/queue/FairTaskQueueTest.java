package io.coxswain.kube.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

class FairTaskQueueTest {
  private final Map<String, Promise<Void>> started = new LinkedHashMap<>();

  @Test
  void oneKeyLeavesRoomForTheOthers() {
    FairTaskQueue queue = new FairTaskQueue(3, 2, 10);

    List.of("a1", "a2", "a3", "b1", "c1").forEach(name -> submit(queue, name));

    assertThat(started.keySet()).containsExactly("a1", "a2", "b1");
  }

  @Test
  void keysTakeTurns() {
    FairTaskQueue queue = new FairTaskQueue(1, 2, 10);
    List.of("a1", "a2", "a3", "b1", "b2").forEach(name -> submit(queue, name));

    List.of("a1", "a2", "b1", "a3").forEach(name -> started.get(name).complete());

    assertThat(started.keySet()).containsExactly("a1", "a2", "b1", "a3", "b2");
  }

  @Test
  void aFullQueueRejectsFromTheKeyThatHasTheMost() {
    FairTaskQueue queue = new FairTaskQueue(1, 1, 2);
    List.of("a1", "a2").forEach(name -> submit(queue, name));
    Future<Void> newestOfA = submit(queue, "a3");

    assertThat(submit(queue, "b1").isComplete()).isFalse();
    assertThat(newestOfA.cause()).isInstanceOf(RejectedExecutionException.class);
  }

  @Test
  void tasksThatThrowAtOnceFreeTheirPlacesWithoutRecursion() {
    FairTaskQueue queue = new FairTaskQueue(1, 1, 100_000);
    submit(queue, "a1");
    for (int count = 0; count < 50_000; count++) {
      queue.submit(
          "a",
          () -> {
            throw new RejectedExecutionException();
          });
    }
    submit(queue, "a2");

    started.get("a1").complete();

    assertThat(started).containsKey("a2");
  }

  /** The name's first letter is the key. */
  private Future<Void> submit(FairTaskQueue queue, String name) {
    return queue.submit(
        name.substring(0, 1),
        () -> started.computeIfAbsent(name, unused -> Promise.promise()).future());
  }
}
