package io.coxswain.sharding;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.Map;
import java.util.Set;

/**
 * Assigns shards to replicas by rendezvous hashing. Replicas that see the same peers agree without
 * talking to each other, and when one joins or leaves, no shard moves between the others.
 */
final class ShardAssignment {
  private ShardAssignment() {}

  /**
   * Returns a replica's shards, given the controllers that it and each of its peers offer to run.
   */
  static Set<Shard> assignedTo(
      String replica, Set<String> controllers, Map<String, Set<String>> peers) {
    return controllers.stream()
        .flatMap(Shard::allOf)
        .filter(
            shard ->
                peers.entrySet().stream()
                    .filter(peer -> peer.getValue().contains(shard.controller()))
                    .allMatch(peer -> outranks(replica, peer.getKey(), shard)))
        .collect(toUnmodifiableSet());
  }

  private static boolean outranks(String replica, String peer, Shard shard) {
    int order = Long.compare(score(replica, shard), score(peer, shard));
    return order == 0 ? replica.compareTo(peer) > 0 : order > 0;
  }

  /**
   * The hash is written out here because every release must compute the same one. The mixing steps
   * are those of SplitMix64.
   */
  private static long score(String replica, Shard shard) {
    long bits = ((long) replica.hashCode() << 32) + shard.number();
    bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }
}
