package io.coxswain.sharding;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiResponse;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Writes this replica's Lease, and knows how long the last write is good for. */
final class LeaseRenewer {
  private static final Duration RENEW_EVERY = Duration.ofSeconds(2);

  /**
   * Shorter than {@link ReplicaLease#TERM}, so that our last requests land before a peer's first.
   */
  private static final Duration GOOD_FOR = Duration.ofSeconds(6);

  /** Only for people to read. In a pod, the variable is the pod's name. */
  private static final String HOLDER =
      requireNonNullElse(System.getenv("HOSTNAME"), "pid") + "_" + ProcessHandle.current().pid();

  private final ApiClient api;
  private final LongSupplier nanoTime;
  private final LeaseClient leases;
  private final String name;
  private final Runnable onRevived;
  private @Nullable ReplicaLease stored;
  private int rewinds;

  /** Whether the last write is known to be the stored one. If not, it could still land. */
  private boolean certain;

  /** When the last good write was sent. */
  private @Nullable Long renewedAt;

  /** The task is run when a write succeeds after the one before has run out. */
  LeaseRenewer(
      ApiClient api, LongSupplier nanoTime, LeaseClient leases, String name, Runnable onRevived) {
    this.api = api;
    this.nanoTime = nanoTime;
    this.leases = leases;
    this.name = name;
    this.onRevived = onRevived;
  }

  boolean exists() {
    return stored != null;
  }

  boolean isGood() {
    return renewedAt != null && nanoTime.getAsLong() - renewedAt < GOOD_FOR.toNanos();
  }

  Duration untilRenewal() {
    return renewedAt == null
        ? Duration.ZERO
        : RENEW_EVERY.minusNanos(nanoTime.getAsLong() - renewedAt);
  }

  /** Finds out what became of an unanswered write. Returns false if it was deleted or restored. */
  boolean survivesIn(LeaseCache leaseCache) {
    ReplicaLease known = stored;
    ReplicaLease seen = leaseCache.own().orElse(null);
    if (rewinds != leaseCache.rewinds()) {
      // The claims that a backup holds say nothing of who serves a shard now.
      rewinds = leaseCache.rewinds();
      stored = seen;
      certain = false;
      return known == null;
    }
    if (known != null && (leaseCache.version() < known.version() || known.equals(seen))) {
      return true;
    }
    stored = seen;
    certain = false;
    return known == null || (seen != null && seen.uid().equals(known.uid()));
  }

  /** Writes only if something has changed or a renewal is due. */
  Future<ReplicaLease> store(Set<String> duties, Set<Shard> shards) {
    Map<String, Long> claims = ReplicaLease.masksOf(shards);
    ReplicaLease last = stored;
    if (last != null
        && certain
        && last.claims().equals(claims)
        && last.duties().equals(duties)
        && untilRenewal().compareTo(Duration.ZERO) > 0) {
      return Future.succeededFuture(last);
    }
    String uid = last == null ? "" : last.uid();
    long version = last == null ? 0 : last.version();
    long sentAt = nanoTime.getAsLong();
    certain = false;
    return api.send(
            leases.write(new ReplicaLease(name, uid, version, HOLDER, duties, claims, false)))
        .compose(
            response ->
                response.ok()
                    ? Future.succeededFuture(renewed(ReplicaLease.read(response.json()), sentAt))
                    : Future.failedFuture(faultOf(response)));
  }

  /** If this fails, the Lease runs out as a killed replica's does. */
  Future<Void> delete() {
    return stored == null ? Future.succeededFuture() : api.send(leases.delete(stored)).mapEmpty();
  }

  private ReplicaLease renewed(ReplicaLease lease, long sentAt) {
    boolean hadRunOut = renewedAt != null && !isGood();
    stored = lease;
    certain = true;
    renewedAt = sentAt;
    if (hadRunOut) {
      onRevived.run();
    }
    return lease;
  }

  private RuntimeException faultOf(ApiResponse response) {
    return stored == null
            && (response.notFound() || response.code() == 403 || response.code() == 422)
        ? new StartupException(
            "cannot create a Lease in the namespace %s (%s). Mend that, or set lease-namespace"
                .formatted(leases.namespace(), response.words()))
        : new IllegalStateException(response.words());
  }
}
