package io.coxswain.kube.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.queue.FairRequestQueue.Priority;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FairRequestQueueTest {
  private final List<String> sent = new ArrayList<>();
  private final Deque<Promise<ApiResponse>> inFlight = new ArrayDeque<>();
  private final Deque<Runnable> timers = new ArrayDeque<>();
  private final List<Duration> delays = new ArrayList<>();
  private final Set<String> movedAway = new HashSet<>();
  private final FairRequestQueue<String> queue =
      new FairRequestQueue<>(
          request -> {
            sent.add(request.path());
            inFlight.add(Promise.promise());
            return inFlight.getLast().future();
          },
          (delay, task) -> {
            delays.add(delay);
            timers.add(task);
          },
          4,
          job -> job.startsWith("other/"),
          job -> !movedAway.contains(job));

  @Test
  void aKeyWithManyRequestsLeavesRoomForAnother() {
    enqueue("wide", Priority.BULK, 100);
    enqueue("small", Priority.BULK, 1);

    assertThat(sent).containsExactly("wide", "wide", "wide", "small");
  }

  @Test
  void aGroupWithManyKeysTakesTurnsWithAnother() {
    burst();
    enqueue("other/a", Priority.BULK, 1);
    enqueue("other/b", Priority.BULK, 1);

    respond(4, 201);

    assertThat(sent.subList(4, 8)).containsExactly("job4", "other/a", "job5", "other/b");
  }

  @Test
  void cancelledKeysCostTheirGroupNoTurns() {
    burst();
    for (int index = 0; index < 10; index++) {
      enqueue("other/deleted" + index, Priority.BULK, 1);
      queue.cancelWaiting("other/deleted" + index);
    }
    enqueue("other/new", Priority.BULK, 1);

    respond(2, 201);

    assertThat(sent).endsWith("job4", "other/new");
  }

  @Test
  void workThatHasBegunGoesAheadOfEveryGroup() {
    burst();
    enqueue("other/new", Priority.BULK, 1);
    enqueue("begun", Priority.BULK_CONTINUED, 1);

    respond(2, 201);

    assertThat(sent.get(4)).isEqualTo("begun");
  }

  @Test
  void aKeyAtItsLimitDoesNotHoldUpAnotherGroup() {
    enqueue("hanging", Priority.BULK, 10);
    enqueue("other/first", Priority.BULK, 1);
    for (String job : List.of("other/deleted", "other/deleted too")) {
      enqueue(job, Priority.BULK, 1);
      queue.cancelWaiting(job);
    }
    enqueue("other/last", Priority.BULK, 1);

    inFlight.removeLast().complete(ApiResponse.of(201, "{}"));

    assertThat(sent).endsWith("other/last");
  }

  @Test
  void anUrgentRequestDoesNotWaitBehindABurst() {
    burst();
    enqueue("recovering", Priority.URGENT, 1);
    respond(2, 201);

    assertThat(sent).contains("recovering");
  }

  @Test
  void inABurstTheNextBatchIsSentOnceHalfIsAnswered() {
    burst();
    int refilled = drainAndRefill();

    respond(1, 201);
    assertThat(sent).hasSize(refilled);
    respond(1, 201);
    assertThat(sent).hasSize(refilled + 2);
  }

  @Test
  void requestsThatHangDoNotLeaveTheFreeCapacityUnused() {
    burst();
    int refilled = drainAndRefill();

    for (int answered = 1; answered <= 5; answered++) {
      inFlight.removeLast().complete(ApiResponse.of(201, "{}"));
      runTimers();
      assertThat(sent).hasSize(refilled + answered);
    }
  }

  @Test
  void anUrgentRequestDoesNotWaitForTheNextBatch() {
    burst();
    drainAndRefill();
    respond(1, 201);
    enqueue("recovering", Priority.URGENT, 1);

    assertThat(inFlight).hasSize(4);
    respond(1, 201);
    assertThat(sent).contains("recovering");
  }

  @Test
  void aRefusalCancelsTheWaitingRequestsOfItsKeyOnly() {
    List<Future<ApiResponse>> refused = enqueue("refused", Priority.BULK, 10);
    enqueue("other", Priority.BULK, 2);
    respond(1, 403);

    assertThat(refused.subList(3, 10)).allMatch(response -> !response.result().wasSent());
    assertThat(sent).filteredOn("other"::equals).hasSize(2);
  }

  @Test
  void throttlingPausesForTheRetryAfterAndHalvesTheLimit() {
    burst();
    inFlight.remove().complete(new ApiResponse(429, Buffer.buffer(), Duration.ofSeconds(7)));
    respond(3, 409);
    assertThat(inFlight).isEmpty();
    assertThat(delays).containsExactly(Duration.ofSeconds(7));

    timers.remove().run();
    assertThat(inFlight).hasSize(2);
  }

  @Test
  void ownershipIsCheckedJustBeforeARequestIsSent() {
    List<Future<ApiResponse>> responses = enqueue("moving", Priority.BULK, 4);
    movedAway.add("moving");
    respond(3, 201);

    assertThat(sent).hasSize(3);
    assertThat(responses.get(3).result().wasSent()).isFalse();
  }

  @Test
  void aBestEffortRequestIsSentLast() {
    burst();
    queue.sendBestEffort(ApiRequest.get("event"));
    respond(20, 201);

    assertThat(sent).hasSize(21).endsWith("event");
  }

  @Test
  void aDeferredTaskRunsOnceWhenTheBurstIsOver() {
    AtomicInteger runs = new AtomicInteger();
    Runnable report = runs::incrementAndGet;
    burst();
    queue.runAfterBurst(report);
    queue.runAfterBurst(report);
    timers.remove().run();
    assertThat(runs).hasValue(0);

    respond(20, 201);
    runTimers();
    assertThat(runs).hasValue(1);
    assertThat(timers).isEmpty();
  }

  @Test
  void useFromASecondThreadFailsAnAssertion() {
    enqueue("job", Priority.BULK, 1);

    assertThatThrownBy(
            CompletableFuture.runAsync(
                    () -> enqueue("job", Priority.BULK, 1), task -> new Thread(task).start())
                ::join)
        .hasCauseInstanceOf(AssertionError.class);
  }

  /** Returns how many requests have been sent. */
  private int drainAndRefill() {
    respond(2, 201);
    assertThat(inFlight).hasSize(4);
    return sent.size();
  }

  /** Runs the pending timers, but not the ones that they set. */
  private void runTimers() {
    IntStream.range(0, timers.size()).forEach(unused -> timers.remove().run());
  }

  private void burst() {
    IntStream.range(0, 20).forEach(index -> enqueue("job" + index, Priority.BULK, 1));
  }

  private List<Future<ApiResponse>> enqueue(String job, Priority priority, int count) {
    return IntStream.range(0, count)
        .mapToObj(unused -> queue.send(job, priority, ApiRequest.get(job)))
        .toList();
  }

  private void respond(int count, int code) {
    IntStream.range(0, count)
        .forEach(unused -> inFlight.remove().complete(ApiResponse.of(code, "{}")));
  }
}
