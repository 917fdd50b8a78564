package io.coxswain.kube.queue;

import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.JobKey;
import io.coxswain.text.Durations;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The one bounded window through which every job's writes go.
 *
 * <p>Each job has a lane, and lanes take turns, so that a wide job holds up no other. Jobs that are
 * under way take turns apart from those yet to start, so that a burst of new jobs delays no
 * recovery. The window halves when the server pushes back, and regrows slowly.
 */
public final class FairRequestQueue {
  /** Enough for a small job to start in one turn. */
  private static final int TURN = 16;

  /** So many jobs waiting for room make a burst. One wide job does not. */
  private static final int CONGESTION = 8;

  private static final int SPARE_KEPT = 1_000;
  private static final int SPARE_IN_FLIGHT = 4;
  private static final Duration LEAST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  /** Which queue a job waits in. */
  public enum Stage {
    STARTING,
    /** Still starting, but it has had its turn: it goes ahead of the jobs that have not. */
    HALF_STARTED,
    UNDER_WAY
  }

  private record Write(ApiRequest request, Promise<ApiResponse> reply) {}

  private static final class Lane {
    final JobKey job;
    final Queue<Write> waiting = new ArrayDeque<>(4);
    int inFlight;
    int turnLeft = TURN;
    boolean queued;

    Lane(JobKey job) {
      this.job = job;
    }
  }

  private final ApiClient api;
  private final Timers timers;
  private final int widest;
  private final Predicate<JobKey> mayWrite;
  private final Map<JobKey, Lane> lanes = new HashMap<>();
  private final Deque<Lane> starting = new ArrayDeque<>();
  private final Deque<Lane> underWay = new ArrayDeque<>();
  private final Deque<ApiRequest> spare = new ArrayDeque<>();
  private final List<Runnable> onProgress = new ArrayList<>();
  private final DeferredTasks lulls;
  private final BurstBatching refills;
  private double width;
  private int inFlight;
  private boolean startingIsNext;
  private boolean paused;
  private boolean sending;

  /** The predicate is asked as each request leaves, since a job can change hands while it waits. */
  public FairRequestQueue(ApiClient api, Timers timers, int width, Predicate<JobKey> mayWrite) {
    this.api = api;
    this.timers = timers;
    this.widest = width;
    this.width = width;
    this.mayWrite = mayWrite;
    this.lulls = new DeferredTasks(timers, this::isCongested);
    this.refills = new BurstBatching(timers, this::sendWhatFits);
  }

  /**
   * Queues a request. If it fails, other than with 404 or 409, the job's later ones are withdrawn.
   */
  public Future<ApiResponse> send(JobKey job, Stage stage, ApiRequest request) {
    Lane lane = lanes.computeIfAbsent(job, Lane::new);
    Promise<ApiResponse> reply = Promise.promise();
    lane.waiting.add(new Write(request, reply));
    if (!lane.queued) {
      lane.queued = true;
      switch (stage) {
        case STARTING -> starting.addLast(lane);
        case HALF_STARTED -> starting.addFirst(lane);
        case UNDER_WAY -> underWay.addLast(lane);
      }
    }
    sendWhatFits();
    return reply.future();
  }

  /** Sends a request when no job is waiting, or drops it if too many such pile up. */
  public void offer(ApiRequest request) {
    if (spare.size() == SPARE_KEPT) {
      spare.remove();
    }
    spare.add(request);
    sendWhatFits();
  }

  public boolean isCongested() {
    return starting.size() + underWay.size() >= CONGESTION;
  }

  /** Runs a task once the window is no longer congested. */
  public void inLull(Runnable task) {
    lulls.await(task);
  }

  /** Withdraws a job's requests that have not left yet. */
  public void withdraw(JobKey job) {
    Lane lane = lanes.get(job);
    if (lane != null) {
      List<Write> withdrawn = List.copyOf(lane.waiting);
      lane.waiting.clear();
      withdrawn.forEach(write -> write.reply().complete(ApiResponse.WITHDRAWN));
    }
  }

  /** The jobs that have a request in flight. */
  public Stream<JobKey> busy() {
    return lanes.values().stream().filter(lane -> lane.inFlight > 0).map(lane -> lane.job);
  }

  /** Completes once none of these jobs has a request in flight. */
  public Future<Void> settled(Predicate<JobKey> jobs) {
    Promise<Void> settled = Promise.promise();
    Runnable check =
        new Runnable() {
          @Override
          public void run() {
            if (lanes.values().stream()
                .noneMatch(lane -> lane.inFlight > 0 && jobs.test(lane.job))) {
              onProgress.remove(this);
              settled.tryComplete();
            }
          }
        };
    onProgress.add(check);
    check.run();
    return settled.future();
  }

  private void sendWhatFits() {
    if (sending) {
      return; // a reply's handler has queued more, which the loop below will find
    }
    sending = true;
    try {
      while (!paused && inFlight < (int) width && sendNext()) {
        startingIsNext = !startingIsNext;
      }
      if (inFlight >= (int) width && isCongested()) {
        refills.windowFilled();
      }
    } finally {
      sending = false;
    }
  }

  private boolean sendNext() {
    boolean admitsNewJobs = refills.admitsNewJobs(inFlight, width);
    if (!admitsNewJobs && underWay.isEmpty()) {
      return false;
    }
    if (sendFrom(startingIsNext ? starting : underWay)
        || sendFrom(startingIsNext ? underWay : starting)) {
      return true;
    }
    if (spare.isEmpty() || inFlight >= SPARE_IN_FLIGHT) {
      return false;
    }
    transmit(spare.remove(), response -> {});
    return true;
  }

  private boolean sendFrom(Deque<Lane> queue) {
    // One job never fills the window: its requests may hang in a webhook that others do not meet.
    int mostOfOne = Math.max(1, (int) (width * 3 / 4));
    for (int left = queue.size(); left > 0; left--) {
      Lane lane = queue.element();
      if (lane.waiting.isEmpty()) {
        queue.remove().queued = false;
        closeIfIdle(lane);
      } else if (!mayWrite.test(lane.job)) {
        withdraw(lane.job);
        return true;
      } else if (lane.inFlight >= mostOfOne) {
        queue.add(queue.remove());
      } else {
        takeTurn(queue, lane);
        return true;
      }
    }
    return false;
  }

  private void takeTurn(Deque<Lane> queue, Lane lane) {
    Write write = lane.waiting.remove();
    if (lane.waiting.isEmpty() || --lane.turnLeft == 0) {
      queue.remove();
      lane.turnLeft = TURN;
      lane.queued = !lane.waiting.isEmpty() && queue.add(lane);
    }
    lane.inFlight++;
    transmit(
        write.request(),
        response -> {
          lane.inFlight--;
          if (!response.ok() && !response.notFound() && !response.conflict()) {
            withdraw(lane.job);
          }
          closeIfIdle(lane);
          write.reply().complete(response);
        });
  }

  private void transmit(ApiRequest request, Consumer<ApiResponse> handler) {
    inFlight++;
    api.send(request)
        .onSuccess(
            response -> {
              inFlight--;
              adjustTo(response);
              handler.accept(response);
              List.copyOf(onProgress).forEach(Runnable::run);
              sendWhatFits();
            });
  }

  private void adjustTo(ApiResponse response) {
    boolean pushedBack = response.code() == 429 || !response.retryAfter().isZero();
    if (response.ok()) {
      width = Math.min(widest, width + 1 / width);
    } else if (pushedBack && !paused) {
      width = Math.max(1, width / 2);
      paused = true;
      timers.after(
          Durations.min(Durations.max(response.retryAfter(), LEAST_PAUSE), LONGEST_PAUSE),
          () -> {
            paused = false;
            sendWhatFits();
          });
    }
  }

  private void closeIfIdle(Lane lane) {
    if (!lane.queued && lane.inFlight == 0) {
      lanes.remove(lane.job, lane);
    }
  }
}
