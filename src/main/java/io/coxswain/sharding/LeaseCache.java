package io.coxswain.sharding;

import io.coxswain.kube.ThreadOwner;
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
 * Holds the replicas' Leases as of one resourceVersion, with the time at which each expires. Both a
 * watch and direct lists update it, and whichever is behind is ignored. The operator's event loop
 * owns it.
 */
final class LeaseCache implements ResourceHandler {
  /**
   * A Lease expires by this process's own clock, counted from when its current version was first
   * seen. The clocks of two machines are never compared.
   */
  private record Entry(ReplicaLease lease, long expiresAtNanos) {}

  private final ThreadOwner owner = new ThreadOwner();
  private final String ownName;
  private final LongSupplier nanoTime;
  private final Duration leaseDuration;
  private final Runnable onChange;
  private final Map<String, ReplicaLease> listInProgress = new HashMap<>();
  private Map<String, Entry> byUid = new HashMap<>();
  private long version;
  private int etcdRestores;
  private boolean hasHadPeers;

  LeaseCache(String ownName, LongSupplier nanoTime, Duration leaseDuration, Runnable onChange) {
    this.ownName = ownName;
    this.nanoTime = nanoTime;
    this.leaseDuration = leaseDuration;
    this.onChange = onChange;
  }

  long version() {
    return version;
  }

  /** Returns how often the versions have gone backwards because etcd was restored from a backup. */
  int etcdRestores() {
    return etcdRestores;
  }

  Optional<ReplicaLease> own() {
    assert owner.isCurrent();
    return byUid.values().stream()
        .map(Entry::lease)
        .filter(lease -> lease.name().equals(ownName))
        .findAny();
  }

  List<ReplicaLease> peers() {
    return peerEntries().map(Entry::lease).toList();
  }

  boolean hasHadPeers() {
    return hasHadPeers;
  }

  List<ReplicaLease> expired() {
    long now = nanoTime.getAsLong();
    return peerEntries()
        .filter(entry -> entry.expiresAtNanos() - now <= 0)
        .map(Entry::lease)
        .toList();
  }

  Optional<Duration> untilNextExpiry() {
    long now = nanoTime.getAsLong();
    return peerEntries()
        .map(entry -> Duration.ofNanos(entry.expiresAtNanos() - now))
        .min(Duration::compareTo);
  }

  void putList(List<ReplicaLease> leases, long listVersion) {
    replaceAll(leases.stream(), listVersion);
  }

  @Override
  public void put(JsonNode object, boolean fromWatch) {
    assert owner.isCurrent();
    ReplicaLease lease = ReplicaLease.read(object);
    if (!fromWatch) {
      assert owner.isCurrent();
      listInProgress.put(lease.uid(), lease);
    } else if (lease.version() > version) {
      version = lease.version();
      byUid.put(lease.uid(), entryFor(lease));
      onChange.run();
    }
  }

  @Override
  public void etcdRestored() {
    assert owner.isCurrent();
    version = 0;
    etcdRestores++;
  }

  @Override
  public void remove(String uid) {
    assert owner.isCurrent();
    if (byUid.remove(uid) != null) {
      onChange.run();
    }
  }

  @Override
  public void retain(Set<String> uids, long listVersion) {
    // That version means "the CRD is gone". Leases have no CRD, so the 404s came from a proxy.
    if (listVersion != Long.MAX_VALUE) {
      replaceAll(uids.stream().map(listInProgress::get).filter(Objects::nonNull), listVersion);
    }
    listInProgress.clear();
  }

  private void replaceAll(Stream<ReplicaLease> leases, long listVersion) {
    assert owner.isCurrent();
    if (listVersion > version) {
      version = listVersion;
      byUid = new HashMap<>(leases.collect(Collectors.toMap(ReplicaLease::uid, this::entryFor)));
      onChange.run();
    }
  }

  private Entry entryFor(ReplicaLease lease) {
    hasHadPeers |= !lease.name().equals(ownName);
    Entry earlier = byUid.get(lease.uid());
    return earlier != null && earlier.lease().version() == lease.version()
        ? earlier
        : new Entry(lease, nanoTime.getAsLong() + leaseDuration.toNanos());
  }

  private Stream<Entry> peerEntries() {
    return byUid.values().stream().filter(entry -> !entry.lease().name().equals(ownName));
  }
}
