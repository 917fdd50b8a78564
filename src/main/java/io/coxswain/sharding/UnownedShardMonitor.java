package io.coxswain.sharding;

import static java.util.stream.Collectors.joining;

import io.coxswain.kube.ThreadOwner;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * Detects shards that stay without an owner for longer than a takeover should take. The operator's
 * event loop owns it.
 */
final class UnownedShardMonitor {
  private static final int MAX_LEASES_NAMED = 3;

  private final ThreadOwner owner = new ThreadOwner();
  private final LongSupplier nanoTime;
  private final Duration gracePeriod;
  private Optional<String> problem = Optional.empty();
  private long problemSinceNanos;

  UnownedShardMonitor(LongSupplier nanoTime, Duration gracePeriod) {
    this.gracePeriod = gracePeriod;
    this.nanoTime = nanoTime;
  }

  /** Says which shards have no owner and why, once that has lasted for the grace period. */
  Optional<String> describeUnowned() {
    assert owner.isCurrent();
    return problem.filter(
        unused -> nanoTime.getAsLong() - problemSinceNanos >= gracePeriod.toNanos());
  }

  void leaseLapsed(String name) {
    assert owner.isCurrent();
    setProblem(
        Optional.of("This replica cannot renew its Lease " + name + ", so it serves no shard."));
  }

  /**
   * A shard that is assigned to this replica counts as owned once we hold it. Any other shard
   * counts as owned if some peer claims it.
   */
  void update(
      Set<String> controllers, Set<Shard> assigned, Set<Shard> held, List<ReplicaLease> peers) {
    List<Shard> unowned =
        controllers.stream()
            .flatMap(Shard::allOf)
            .filter(
                shard ->
                    assigned.contains(shard)
                        ? !held.contains(shard)
                        : peers.stream().noneMatch(peer -> peer.claims(shard)))
            .toList();
    setProblem(unowned.isEmpty() ? Optional.empty() : Optional.of(describe(unowned, peers)));
  }

  private void setProblem(Optional<String> current) {
    if (problem.isEmpty()) {
      problemSinceNanos = nanoTime.getAsLong();
    }
    problem = current;
  }

  private static String describe(List<Shard> unowned, List<ReplicaLease> peers) {
    return "%d shards of %s have no owner. A peer does not hand them over or take them up; see the Leases %s."
        .formatted(
            unowned.size(),
            unowned.stream().map(Shard::controller).distinct().sorted().collect(joining(", ")),
            peers.stream()
                .map(ReplicaLease::name)
                .sorted()
                .limit(MAX_LEASES_NAMED)
                .collect(joining(", ")));
  }
}
