package io.coxswain.sharding;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.JobKey;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Runs replicas in simulated time, on a network that can delay or lose any message. After every
 * step it checks that no shard has two owners.
 */
final class SimulatedReplicas {
  static final Set<String> CONTROLLERS = Set.of("tfjob", "autoscaler");
  static final List<Shard> SHARDS = CONTROLLERS.stream().flatMap(Shard::allOf).toList();

  private record Task(long time, long order, Runnable work) {}

  final SimulatedLeaseApi leases = new SimulatedLeaseApi();
  final List<Replica> replicas = new ArrayList<>();
  final Random random;

  /** The probability that a message is lost, and also the probability that it takes seconds. */
  double faultRate;

  private final Queue<Task> tasks =
      new PriorityQueue<>(Comparator.comparingLong(Task::time).thenComparingLong(Task::order));
  private long now;
  private long order;

  SimulatedReplicas(long seed) {
    random = new Random(seed);
  }

  Replica start() {
    Replica replica = new Replica("replica-" + replicas.size());
    replicas.add(replica);
    return replica;
  }

  void run(long millis) {
    long end = now + millis;
    while (!tasks.isEmpty() && tasks.element().time() <= end) {
      Task task = tasks.remove();
      now = task.time();
      task.work().run();
      assertNoShardHasTwoOwners();
    }
    now = end;
  }

  void assertAllServed() {
    assertThat(SHARDS).allMatch(shard -> holdersOf(shard) == 1);
  }

  private void assertNoShardHasTwoOwners() {
    Set<Shard> owned = new HashSet<>();
    for (Replica replica : replicas) {
      for (Shard shard : replica.coordinator.ownedShards()) {
        if (!owned.add(shard)) {
          throw new AssertionError(shard + " has two owners at " + now + " ms");
        }
      }
    }
  }

  private long holdersOf(Shard shard) {
    return replicas.stream().filter(replica -> replica.coordinator.holds(shard)).count();
  }

  private void after(long millis, Runnable work) {
    tasks.add(new Task(now + millis, order++, work));
  }

  private long latency() {
    return 1L + random.nextInt(random.nextDouble() < faultRate ? 9_000 : 10);
  }

  final class Replica implements ShardListener {
    final String name;
    final ShardCoordinator coordinator;
    final Set<JobKey> writing = new HashSet<>();
    boolean cutOff;
    int takeovers;
    int reconnects;

    private final List<Runnable> whileFrozen = new ArrayList<>();
    private final List<Runnable> onAnswer = new ArrayList<>();
    private final Queue<SimulatedLeaseApi.Change> pendingEvents = new ArrayDeque<>();
    private boolean frozen;

    private Replica(String name) {
      this.name = name;
      // No two clocks agree, and any may overflow.
      long skew = random.nextLong();
      coordinator =
          new ShardCoordinator(
              this::send,
              (delay, task) -> after(Timers.millis(delay), () -> run(task)),
              () -> skew + now * 1_000_000,
              LeaseRequests.of("", ""),
              name,
              this,
              LeaseTimings.DEFAULT);
      leases.watch(
          change -> {
            pendingEvents.add(change);
            after(latency(), () -> run(this::deliverWatchEvent));
          });
      coordinator.join(CONTROLLERS);
    }

    /** Stops the replica from running. To its peers, one that is never thawed looks killed. */
    void freeze() {
      frozen = true;
    }

    void thaw() {
      frozen = false;
      whileFrozen.forEach(task -> after(0, () -> run(task)));
      whileFrozen.clear();
    }

    void answerWrites() {
      writing.clear();
      List.copyOf(onAnswer).forEach(Runnable::run);
    }

    @Override
    public Stream<JobKey> jobsWithRequestsInFlight() {
      return writing.stream();
    }

    @Override
    public Future<Void> drained(Predicate<JobKey> jobs) {
      Promise<Void> drained = Promise.promise();
      onAnswer.add(drained::tryComplete);
      return jobsWithRequestsInFlight().anyMatch(jobs)
          ? drained.future()
          : Future.succeededFuture();
    }

    @Override
    public void ownershipChanged() {}

    @Override
    public void takingOver() {
      takeovers++;
    }

    @Override
    public void leaseRenewedAfterLapse() {
      reconnects++;
    }

    private void run(Runnable task) {
      if (frozen) {
        whileFrozen.add(task);
      } else {
        task.run();
      }
    }

    /** Watch events can be late, but they stay in order. */
    private void deliverWatchEvent() {
      if (cutOff) {
        after(1_000, () -> run(this::deliverWatchEvent));
        return;
      }
      SimulatedLeaseApi.Change change = pendingEvents.remove();
      coordinator.leaseHandler().put(change.lease(), true);
      if (change.deleted()) {
        coordinator.leaseHandler().remove(ApiPaths.uidOf(change.lease()));
      }
    }

    /** A request can take effect long after it has timed out. */
    private Future<ApiResponse> send(ApiRequest request) {
      Promise<ApiResponse> response = Promise.promise();
      after(
          request.timeout().toMillis(),
          () ->
              run(() -> response.tryComplete(ApiResponse.of(ApiResponse.NO_ANSWER, "timed out"))));
      deliver(
          () -> {
            ApiResponse answer = leases.handle(request);
            deliver(() -> run(() -> response.tryComplete(answer)));
          });
      return response.future();
    }

    private void deliver(Runnable arrival) {
      if (!cutOff && random.nextDouble() >= faultRate) {
        after(latency(), arrival);
      }
    }
  }
}
