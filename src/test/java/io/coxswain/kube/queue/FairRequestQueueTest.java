package io.coxswain.kube.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.queue.FairRequestQueue.Stage;
import io.coxswain.model.JobKey;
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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FairRequestQueueTest {
  private final List<String> sent = new ArrayList<>();
  private final Deque<Promise<ApiResponse>> inFlight = new ArrayDeque<>();
  private final Deque<Runnable> timers = new ArrayDeque<>();
  private final List<Duration> delays = new ArrayList<>();
  private final Set<String> lost = new HashSet<>();
  private final FairRequestQueue queue =
      new FairRequestQueue(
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
          job -> !lost.contains(job.name()));

  @Test
  void aWideJobLeavesRoomForAnother() {
    queue("wide", Stage.STARTING, 100);
    queue("small", Stage.STARTING, 1);

    assertThat(sent).containsExactly("wide", "wide", "wide", "small");
  }

  @Test
  void aRecoveryDoesNotWaitBehindNewJobs() {
    burst();
    queue("recovering", Stage.UNDER_WAY, 1);
    answer(2, 201);

    assertThat(sent).contains("recovering");
  }

  @Test
  void inABurstItRefillsOnceHalfIsAnswered() {
    burst();
    int refilled = drainAndRefill();

    answer(1, 201);
    assertThat(sent).hasSize(refilled);
    answer(1, 201);
    assertThat(sent).hasSize(refilled + 2);
  }

  @Test
  void requestsThatHangDoNotKeepTheRestOfItIdle() {
    burst();
    int refilled = drainAndRefill();

    for (int answered = 1; answered <= 5; answered++) {
      inFlight.removeLast().complete(ApiResponse.of(201, "{}"));
      runTimers();
      assertThat(sent).hasSize(refilled + answered);
    }
  }

  @Test
  void aRecoveryDoesNotWaitForTheRefill() {
    burst();
    drainAndRefill();
    answer(1, 201);
    queue("recovering", Stage.UNDER_WAY, 1);

    assertThat(inFlight).hasSize(4);
    answer(1, 201);
    assertThat(sent).contains("recovering");
  }

  @Test
  void aRefusalWithdrawsTheRestOfItsJobAndNoOther() {
    List<Future<ApiResponse>> refused = queue("refused", Stage.STARTING, 10);
    queue("other", Stage.STARTING, 2);
    answer(1, 403);

    assertThat(refused.subList(3, 10)).allMatch(reply -> !reply.result().wasSent());
    assertThat(sent).filteredOn("other"::equals).hasSize(2);
  }

  @Test
  void pushBackPausesItForAsLongAsAskedAndHalvesIt() {
    burst();
    inFlight.remove().complete(new ApiResponse(429, Buffer.buffer(), Duration.ofSeconds(7)));
    answer(3, 409);
    assertThat(inFlight).isEmpty();
    assertThat(delays).containsExactly(Duration.ofSeconds(7));

    timers.remove().run();
    assertThat(inFlight).hasSize(2);
  }

  @Test
  void ownershipIsAskedAsARequestLeaves() {
    List<Future<ApiResponse>> replies = queue("moving", Stage.STARTING, 4);
    lost.add("moving");
    answer(3, 201);

    assertThat(sent).hasSize(3);
    assertThat(replies.get(3).result().wasSent()).isFalse();
  }

  @Test
  void anEventGoesAfterEveryJobsWrites() {
    burst();
    queue.offer(ApiRequest.get("event"));
    answer(20, 201);

    assertThat(sent).hasSize(21).endsWith("event");
  }

  @Test
  void whatCanWaitRunsOnceWhenTheBurstIsOver() {
    AtomicInteger runs = new AtomicInteger();
    Runnable report = runs::incrementAndGet;
    burst();
    queue.inLull(report);
    queue.inLull(report);
    timers.remove().run();
    assertThat(runs).hasValue(0);

    answer(20, 201);
    runTimers();
    assertThat(runs).hasValue(1);
    assertThat(timers).isEmpty();
  }

  /** Returns how many requests have been sent. */
  private int drainAndRefill() {
    answer(2, 201);
    assertThat(inFlight).hasSize(4);
    return sent.size();
  }

  /** Runs those that are set, and none that they set in turn. */
  private void runTimers() {
    IntStream.range(0, timers.size()).forEach(unused -> timers.remove().run());
  }

  private void burst() {
    IntStream.range(0, 20).forEach(index -> queue("job" + index, Stage.STARTING, 1));
  }

  private List<Future<ApiResponse>> queue(String job, Stage stage, int count) {
    return IntStream.range(0, count)
        .mapToObj(unused -> queue.send(new JobKey("tfjob", "ml", job), stage, ApiRequest.get(job)))
        .toList();
  }

  private void answer(int count, int code) {
    IntStream.range(0, count)
        .forEach(unused -> inFlight.remove().complete(ApiResponse.of(code, "{}")));
  }
}
