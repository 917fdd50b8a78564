package io.coxswain.sharding;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;

/** Notices shards that go without an owner for longer than a takeover. The event loop owns it. */
final class UnownedShardMonitor {
  /** A dead peer's shards wait for one term, and the requests that follow may be slow. */
  private static final Duration GRACE = ReplicaLease.TERM.multipliedBy(2);

  private static final int MOST_NAMED = 3;

  private final LongSupplier nanoTime;
  private Optional<String> gap = Optional.empty();
  private long gapSince;

  UnownedShardMonitor(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** A sentence that says which shards are not served and why, once that has lasted. */
  Optional<String> unserved() {
    return gap.filter(unused -> nanoTime.getAsLong() - gapSince >= GRACE.toNanos());
  }

  void noteLapsedLease(String name) {
    note(Optional.of("This replica cannot renew its Lease " + name + ", so it serves no shard."));
  }

  /**
   * A peer counts as serving the shards that it claims, unless they are in this replica's share.
   */
  void noteClaims(Set<String> duties, Set<Shard> share, Set<Shard> held, List<ReplicaLease> peers) {
    List<Shard> unserved =
        duties.stream()
            .flatMap(Shard::allOf)
            .filter(
                shard ->
                    share.contains(shard)
                        ? !held.contains(shard)
                        : peers.stream().noneMatch(peer -> peer.claims(shard)))
            .toList();
    note(unserved.isEmpty() ? Optional.empty() : Optional.of(describe(unserved, peers)));
  }

  private void note(Optional<String> present) {
    if (gap.isEmpty()) {
      gapSince = nanoTime.getAsLong();
    }
    gap = present;
  }

  private static String describe(List<Shard> unserved, List<ReplicaLease> peers) {
    return "%d shards of %s have no owner. A peer does not hand them over or take them up; see the Leases %s."
        .formatted(
            unserved.size(),
            unserved.stream().map(Shard::duty).distinct().sorted().collect(joining(", ")),
            peers.stream()
                .map(ReplicaLease::name)
                .sorted()
                .limit(MOST_NAMED)
                .collect(joining(", ")));
  }
}
