package io.coxswain.sharding;

import io.coxswain.kube.watch.ResourceHandler;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Every Lease of the group as it stood at one version, and since when each has stood so. A watch
 * and lists both feed it, and whichever is behind is ignored. The event loop owns it.
 */
final class LeaseCache implements ResourceHandler {
  /** The time is this process's own, so that no two clocks are ever compared. */
  private record Sighting(ReplicaLease lease, long expiresAt) {}

  private final String self;
  private final LongSupplier nanoTime;
  private final Runnable onChange;
  private final Map<String, ReplicaLease> listing = new HashMap<>();
  private Map<String, Sighting> byUid = new HashMap<>();
  private long version;
  private int rewinds;
  private boolean hasHadPeers;

  LeaseCache(String self, LongSupplier nanoTime, Runnable onChange) {
    this.self = self;
    this.nanoTime = nanoTime;
    this.onChange = onChange;
  }

  long version() {
    return version;
  }

  /** How often versions have gone back, because etcd was restored from a backup. */
  int rewinds() {
    return rewinds;
  }

  Optional<ReplicaLease> own() {
    return byUid.values().stream()
        .map(Sighting::lease)
        .filter(lease -> lease.name().equals(self))
        .findAny();
  }

  List<ReplicaLease> peers() {
    return others().map(Sighting::lease).toList();
  }

  boolean hasHadPeers() {
    return hasHadPeers;
  }

  List<ReplicaLease> expired() {
    long now = nanoTime.getAsLong();
    return others().filter(seen -> seen.expiresAt() - now <= 0).map(Sighting::lease).toList();
  }

  Optional<Duration> untilNextExpiry() {
    long now = nanoTime.getAsLong();
    return others().map(seen -> Duration.ofNanos(seen.expiresAt() - now)).min(Duration::compareTo);
  }

  void takeList(List<ReplicaLease> leases, long listVersion) {
    replaceAll(leases.stream(), listVersion);
  }

  @Override
  public void put(JsonNode object, boolean witnessed) {
    ReplicaLease lease = ReplicaLease.read(object);
    if (!witnessed) {
      listing.put(lease.uid(), lease);
    } else if (lease.version() > version) {
      version = lease.version();
      byUid.put(lease.uid(), sight(lease));
      onChange.run();
    }
  }

  @Override
  public void rewind() {
    version = 0;
    rewinds++;
  }

  @Override
  public void remove(String uid) {
    if (byUid.remove(uid) != null) {
      onChange.run();
    }
  }

  @Override
  public void retain(Set<String> uids, long listVersion) {
    // Leases are built in, so a 404 is a proxy's fault and does not mean that all are gone.
    if (listVersion != Long.MAX_VALUE) {
      replaceAll(uids.stream().map(listing::get).filter(Objects::nonNull), listVersion);
    }
    listing.clear();
  }

  private void replaceAll(Stream<ReplicaLease> leases, long listVersion) {
    if (listVersion > version) {
      version = listVersion;
      byUid = new HashMap<>(leases.collect(Collectors.toMap(ReplicaLease::uid, this::sight)));
      onChange.run();
    }
  }

  private Sighting sight(ReplicaLease lease) {
    hasHadPeers |= !lease.name().equals(self);
    Sighting earlier = byUid.get(lease.uid());
    return earlier != null && earlier.lease().version() == lease.version()
        ? earlier
        : new Sighting(lease, nanoTime.getAsLong() + ReplicaLease.TERM.toNanos());
  }

  private Stream<Sighting> others() {
    return byUid.values().stream().filter(seen -> !seen.lease().name().equals(self));
  }
}
