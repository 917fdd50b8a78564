package io.coxswain.sharding;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.Map;
import java.util.Set;

/**
 * Says who should hold each shard, by rendezvous hashing. Replicas that see the same members agree
 * without talking, and one that comes or goes moves no shard between the others.
 */
final class ShardAssignment {
  private ShardAssignment() {}

  /** The shards of one member, given the duties that it and each of its peers offer to do. */
  static Set<Shard> shareOf(String member, Set<String> duties, Map<String, Set<String>> peers) {
    return duties.stream()
        .flatMap(Shard::allOf)
        .filter(
            shard ->
                peers.entrySet().stream()
                    .filter(peer -> peer.getValue().contains(shard.duty()))
                    .allMatch(peer -> outbids(member, peer.getKey(), shard)))
        .collect(toUnmodifiableSet());
  }

  private static boolean outbids(String member, String peer, Shard shard) {
    int order = Long.compare(bid(member, shard), bid(peer, shard));
    return order == 0 ? member.compareTo(peer) > 0 : order > 0;
  }

  /** Spelt out, since every release must compute the same. The mixing is SplitMix64's. */
  private static long bid(String member, Shard shard) {
    long bits = ((long) member.hashCode() << 32) + shard.number();
    bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }
}
