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
 * Replicas in simulated time, on a network that can delay and lose anything. After every step it
 * checks that no shard has two holders.
 */
final class SimulatedReplicas {
  static final Set<String> DUTIES = Set.of("tfjob", "autoscaler");
  static final List<Shard> SHARDS = DUTIES.stream().flatMap(Shard::allOf).toList();

  private record Task(long time, long order, Runnable work) {}

  final SimulatedLeaseApi leases = new SimulatedLeaseApi();
  final List<Replica> replicas = new ArrayList<>();
  final Random random;

  /** The share of messages that are lost, and of those that take seconds. */
  double trouble;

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
      for (Shard shard : SHARDS) {
        if (holdersOf(shard) > 1) {
          throw new AssertionError(shard + " has two holders at " + now + " ms");
        }
      }
    }
    now = end;
  }

  void assertAllServed() {
    assertThat(SHARDS).allMatch(shard -> holdersOf(shard) == 1);
  }

  private long holdersOf(Shard shard) {
    return replicas.stream().filter(replica -> replica.coordinator.holds(shard)).count();
  }

  private void after(long millis, Runnable work) {
    tasks.add(new Task(now + millis, order++, work));
  }

  private long latency() {
    return 1L + random.nextInt(random.nextDouble() < trouble ? 9_000 : 10);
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
    private final Queue<SimulatedLeaseApi.Change> unseen = new ArrayDeque<>();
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
              LeaseClient.of("", ""),
              name,
              this);
      leases.watch(
          change -> {
            unseen.add(change);
            after(latency(), () -> run(this::see));
          });
      coordinator.join(DUTIES);
    }

    /** To its peers, one that never thaws has been killed. */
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
    public Stream<JobKey> busy() {
      return writing.stream();
    }

    @Override
    public Future<Void> settled(Predicate<JobKey> jobs) {
      Promise<Void> settled = Promise.promise();
      onAnswer.add(settled::tryComplete);
      return busy().anyMatch(jobs) ? settled.future() : Future.succeededFuture();
    }

    @Override
    public void ownershipChanged() {}

    @Override
    public void takingOver() {
      takeovers++;
    }

    @Override
    public void backInTouch() {
      reconnects++;
    }

    private void run(Runnable task) {
      if (frozen) {
        whileFrozen.add(task);
      } else {
        task.run();
      }
    }

    /** A watch can be late, but keeps the order. */
    private void see() {
      if (cutOff) {
        after(1_000, () -> run(this::see));
        return;
      }
      SimulatedLeaseApi.Change change = unseen.remove();
      coordinator.sink().put(change.lease(), true);
      if (change.deleted()) {
        coordinator.sink().remove(ApiPaths.uidOf(change.lease()));
      }
    }

    /** A request can take effect long after it has timed out. */
    private Future<ApiResponse> send(ApiRequest request) {
      Promise<ApiResponse> reply = Promise.promise();
      after(
          request.timeout().toMillis(),
          () -> run(() -> reply.tryComplete(ApiResponse.of(ApiResponse.NO_ANSWER, "timed out"))));
      carry(
          () -> {
            ApiResponse answer = leases.answer(request);
            carry(() -> run(() -> reply.tryComplete(answer)));
          });
      return reply.future();
    }

    private void carry(Runnable arrival) {
      if (!cutOff && random.nextDouble() >= trouble) {
        after(latency(), arrival);
      }
    }
  }
}
