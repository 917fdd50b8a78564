package io.coxswain.kube.queue;

import io.coxswain.kube.ThreadOwner;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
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
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Limits the requests in flight to the API server, and shares that limit fairly between keys. The
 * operator has one such queue, in which the key is a job, and its group is the namespace.
 *
 * <p>Groups are served round-robin, and so are the keys of each, so neither a key with many
 * requests nor a group with many keys can delay the others. Urgent and bulk requests have separate
 * rotations, which alternate, so a burst of new jobs cannot delay the recovery of a running one.
 * The limit halves when the server throttles us, and grows back slowly.
 *
 * <p>The operator's event loop owns it.
 *
 * @param <K> identifies whom a request is for
 */
public final class FairRequestQueue<K> {
  /** This is enough to create the pods and Services of a small job in one turn. */
  public static final int REQUESTS_PER_TURN = 16;

  /** This many waiting keys make a burst. A single key with many requests does not. */
  private static final int KEYS_IN_A_BURST = 8;

  private static final int MAX_BEST_EFFORT_WAITING = 1_000;

  /** Best-effort requests are sent only while fewer requests than this are in flight. */
  private static final int BEST_EFFORT_LIMIT = 4;

  private static final Duration MIN_PAUSE = Duration.ofSeconds(1);
  private static final Duration MAX_PAUSE = Duration.ofSeconds(30);

  /** Chooses the rotation that a key joins. It has no effect on a key that is already in one. */
  public enum Priority {
    /** For work that can arrive in bursts, such as starting new jobs. */
    BULK,
    /** For the rest of bulk work that has had a turn. It goes ahead of keys that have had none. */
    BULK_CONTINUED,
    /** For work that must not wait behind a burst, such as replacing a pod of a running job. */
    URGENT
  }

  private record PendingRequest(ApiRequest request, Promise<ApiResponse> response) {}

  private final class KeyQueue {
    final K key;
    final Queue<PendingRequest> waiting = new ArrayDeque<>(4);
    int inFlight;
    int turnLeft = REQUESTS_PER_TURN;
    boolean inRotation;

    KeyQueue(K key) {
      this.key = key;
    }
  }

  private final ThreadOwner owner = new ThreadOwner();
  private final ApiClient api;
  private final Timers timers;
  private final int maxLimit;
  private final Predicate<K> maySend;
  private final Map<K, KeyQueue> keyQueues = new HashMap<>();
  private final GroupedRoundRobin<KeyQueue> bulk;
  private final GroupedRoundRobin<KeyQueue> urgent;
  private final Deque<ApiRequest> bestEffort = new ArrayDeque<>();
  private final List<Runnable> drainChecks = new ArrayList<>();
  private final DeferredTasks deferredTasks;
  private final BurstBatching batching;
  private double limit;
  private int inFlight;
  private boolean bulkIsNext;
  private boolean paused;
  private boolean dispatching;

  /**
   * Creates a queue that has at most {@code maxLimit} requests in flight.
   *
   * @param maySend is tested just before each request is sent, because its key can move to another
   *     operator replica while the request waits
   */
  public FairRequestQueue(
      ApiClient api, Timers timers, int maxLimit, Function<K, ?> groupOf, Predicate<K> maySend) {
    this.bulk = new GroupedRoundRobin<>(keyQueue -> groupOf.apply(keyQueue.key));
    this.urgent = new GroupedRoundRobin<>(keyQueue -> groupOf.apply(keyQueue.key));
    this.api = api;
    this.timers = timers;
    this.maxLimit = maxLimit;
    this.limit = maxLimit;
    this.maySend = maySend;
    this.deferredTasks = new DeferredTasks(timers, this::isCongested);
    this.batching = new BurstBatching(timers, this::dispatch);
  }

  /**
   * Queues a request. If it fails with anything but 404 or 409, the key's waiting requests are
   * cancelled, because they would most likely fail in the same way.
   */
  public Future<ApiResponse> send(K key, Priority priority, ApiRequest request) {
    assert owner.isCurrent();
    KeyQueue keyQueue = keyQueues.computeIfAbsent(key, KeyQueue::new);
    Promise<ApiResponse> response = Promise.promise();
    keyQueue.waiting.add(new PendingRequest(request, response));
    if (!keyQueue.inRotation) {
      keyQueue.inRotation = true;
      switch (priority) {
        case BULK -> bulk.add(keyQueue);
        case BULK_CONTINUED -> bulk.addAhead(keyQueue);
        case URGENT -> urgent.add(keyQueue);
      }
    }
    dispatch();
    return response.future();
  }

  /**
   * Queues a best-effort request, which is sent only when no other request can be. The oldest one
   * is dropped if too many are waiting.
   */
  public void sendBestEffort(ApiRequest request) {
    assert owner.isCurrent();
    if (bestEffort.size() == MAX_BEST_EFFORT_WAITING) {
      bestEffort.remove();
    }
    bestEffort.add(request);
    dispatch();
  }

  public boolean isCongested() {
    return bulk.size() + urgent.size() >= KEYS_IN_A_BURST;
  }

  /** Runs a task once the queue is no longer {@link #isCongested congested}. */
  public void runAfterBurst(Runnable task) {
    assert owner.isCurrent();
    deferredTasks.add(task);
  }

  /** Cancels a key's waiting requests. Those in flight are not affected. */
  public void cancelWaiting(K key) {
    assert owner.isCurrent();
    KeyQueue keyQueue = keyQueues.get(key);
    if (keyQueue != null) {
      List<PendingRequest> cancelled = List.copyOf(keyQueue.waiting);
      keyQueue.waiting.clear();
      cancelled.forEach(pending -> pending.response().complete(ApiResponse.CANCELLED));
    }
  }

  /** Returns the keys that have a request in flight. */
  public Stream<K> keysInFlight() {
    assert owner.isCurrent();
    return keyQueues.values().stream()
        .filter(keyQueue -> keyQueue.inFlight > 0)
        .map(keyQueue -> keyQueue.key);
  }

  /** Completes once no matching key has a request in flight. */
  public Future<Void> drained(Predicate<K> keys) {
    assert owner.isCurrent();
    Promise<Void> drained = Promise.promise();
    Runnable check =
        new Runnable() {
          @Override
          public void run() {
            if (keyQueues.values().stream()
                .noneMatch(keyQueue -> keyQueue.inFlight > 0 && keys.test(keyQueue.key))) {
              drainChecks.remove(this);
              drained.tryComplete();
            }
          }
        };
    drainChecks.add(check);
    check.run();
    return drained.future();
  }

  private void dispatch() {
    assert owner.isCurrent();
    if (dispatching) {
      return; // A response handler queued a request. The loop further up the stack sends it.
    }
    dispatching = true;
    try {
      while (!paused && inFlight < (int) limit && sendNext()) {
        bulkIsNext = !bulkIsNext;
      }
      if (inFlight >= (int) limit && isCongested()) {
        batching.limitReached();
      }
    } finally {
      dispatching = false;
    }
  }

  /** Sends or cancels something, and returns false if nothing can be sent now. */
  private boolean sendNext() {
    boolean admitsBulkRequests = batching.admitsBulkRequests(inFlight, limit);
    if (!admitsBulkRequests && urgent.isEmpty()) {
      return false;
    }
    if (sendFrom(bulkIsNext ? bulk : urgent) || sendFrom(bulkIsNext ? urgent : bulk)) {
      return true;
    }
    if (bestEffort.isEmpty() || inFlight >= BEST_EFFORT_LIMIT) {
      return false;
    }
    transmit(bestEffort.remove(), response -> {});
    return true;
  }

  private boolean sendFrom(GroupedRoundRobin<KeyQueue> rotation) {
    // One key never gets the whole limit. Its requests may hang in a webhook that others avoid.
    int limitPerKey = Math.max(1, (int) (limit * 3 / 4));
    List<KeyQueue> atLimit = new ArrayList<>();
    boolean acted = false;
    while (!acted && !rotation.isEmpty()) {
      KeyQueue keyQueue = rotation.element();
      if (keyQueue.waiting.isEmpty()) {
        rotation.discard().inRotation = false;
        removeIfIdle(keyQueue);
      } else if (!maySend.test(keyQueue.key)) {
        cancelWaiting(keyQueue.key);
        acted = true;
      } else if (keyQueue.inFlight >= limitPerKey) {
        atLimit.add(rotation.remove());
      } else {
        takeTurn(rotation, keyQueue);
        acted = true;
      }
    }
    atLimit.forEach(rotation::add);
    return acted;
  }

  private void takeTurn(GroupedRoundRobin<KeyQueue> rotation, KeyQueue keyQueue) {
    PendingRequest pending = keyQueue.waiting.remove();
    if (keyQueue.waiting.isEmpty() || --keyQueue.turnLeft == 0) {
      rotation.remove();
      keyQueue.turnLeft = REQUESTS_PER_TURN;
      keyQueue.inRotation = !keyQueue.waiting.isEmpty();
      if (keyQueue.inRotation) {
        rotation.add(keyQueue);
      }
    }
    keyQueue.inFlight++;
    transmit(
        pending.request(),
        response -> {
          keyQueue.inFlight--;
          if (!response.ok() && !response.notFound() && !response.conflict()) {
            cancelWaiting(keyQueue.key);
          }
          removeIfIdle(keyQueue);
          pending.response().complete(response);
        });
  }

  private void transmit(ApiRequest request, Consumer<ApiResponse> handler) {
    inFlight++;
    api.send(request)
        .onSuccess(
            response -> {
              inFlight--;
              adjustLimit(response);
              handler.accept(response);
              List.copyOf(drainChecks).forEach(Runnable::run);
              dispatch();
            });
  }

  /** Grows the limit additively on success. On throttling, it halves the limit and pauses. */
  private void adjustLimit(ApiResponse response) {
    boolean throttled = response.code() == 429 || !response.retryAfter().isZero();
    if (response.ok()) {
      limit = Math.min(maxLimit, limit + 1 / limit);
    } else if (throttled && !paused) {
      limit = Math.max(1, limit / 2);
      paused = true;
      timers.after(
          Durations.min(Durations.max(response.retryAfter(), MIN_PAUSE), MAX_PAUSE),
          () -> {
            paused = false;
            dispatch();
          });
    }
  }

  private void removeIfIdle(KeyQueue keyQueue) {
    if (!keyQueue.inRotation && keyQueue.inFlight == 0) {
      keyQueues.remove(keyQueue.key, keyQueue);
    }
  }
}
