package io.coxswain.sharding;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.StartupException;
import io.coxswain.kube.ThreadOwner;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiResponse;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Creates, renews and deletes this replica's Lease, and knows whether the last renewal is still
 * valid. The operator's event loop owns it.
 */
final class LeaseRenewer {
  /** The holder's name is only for people to read. In a pod, HOSTNAME is the pod's name. */
  private static final String HOLDER =
      requireNonNullElse(System.getenv("HOSTNAME"), "pid") + "_" + ProcessHandle.current().pid();

  private final ThreadOwner owner = new ThreadOwner();
  private final ApiClient api;
  private final LongSupplier nanoTime;
  private final LeaseTimings timings;
  private final LeaseRequests leases;
  private final String name;
  private final Runnable onRenewedAfterLapse;
  private @Nullable ReplicaLease stored;
  private int etcdRestores;

  /**
   * Whether {@link #stored} is known to be our last write. If not, a later write could still
   * arrive.
   */
  private boolean confirmed;

  /**
   * When the last successful write was sent. The time of its response would be too late to be safe.
   */
  private @Nullable Long renewedAtNanos;

  LeaseRenewer(
      ApiClient api,
      LongSupplier nanoTime,
      LeaseTimings timings,
      LeaseRequests leases,
      String name,
      Runnable onRenewedAfterLapse) {
    this.api = api;
    this.nanoTime = nanoTime;
    this.timings = timings;
    this.leases = leases;
    this.name = name;
    this.onRenewedAfterLapse = onRenewedAfterLapse;
  }

  boolean exists() {
    return stored != null;
  }

  /** Returns whether the last renewal is recent enough for this replica to write to its jobs. */
  boolean isValid() {
    assert owner.isCurrent();
    return renewedAtNanos != null
        && nanoTime.getAsLong() - renewedAtNanos < timings.renewDeadline().toNanos();
  }

  Duration untilRenewal() {
    return renewedAtNanos == null
        ? Duration.ZERO
        : timings.renewInterval().minusNanos(nanoTime.getAsLong() - renewedAtNanos);
  }

  /**
   * Learns from the cache what became of an unanswered write. Returns false if our Lease has been
   * deleted, or restored from a backup, so that its claims are lost.
   */
  boolean syncWith(LeaseCache leaseCache) {
    ReplicaLease known = stored;
    ReplicaLease cached = leaseCache.own().orElse(null);
    if (etcdRestores != leaseCache.etcdRestores()) {
      // The claims in a backup say nothing about who serves a shard now.
      etcdRestores = leaseCache.etcdRestores();
      stored = cached;
      confirmed = false;
      return known == null;
    }
    if (known != null && (leaseCache.version() < known.version() || known.equals(cached))) {
      return true;
    }
    stored = cached;
    confirmed = false;
    return known == null || (cached != null && cached.uid().equals(known.uid()));
  }

  /** Writes only if something has changed or a renewal is due. */
  Future<ReplicaLease> write(Set<String> controllers, Set<Shard> shards) {
    assert owner.isCurrent();
    Map<String, Long> claims = ReplicaLease.masksOf(shards);
    ReplicaLease last = stored;
    if (last != null
        && confirmed
        && last.claims().equals(claims)
        && last.controllers().equals(controllers)
        && untilRenewal().compareTo(Duration.ZERO) > 0) {
      return Future.succeededFuture(last);
    }
    String uid = last == null ? "" : last.uid();
    long version = last == null ? 0 : last.version();
    long sentAt = nanoTime.getAsLong();
    confirmed = false;
    ReplicaLease next = new ReplicaLease(name, uid, version, HOLDER, controllers, claims, false);
    return api.send(leases.write(next, timings.leaseDuration()))
        .compose(
            response ->
                response.ok()
                    ? Future.succeededFuture(renewed(ReplicaLease.read(response.json()), sentAt))
                    : Future.failedFuture(toException(response)));
  }

  /** If this fails, the Lease simply expires, like that of a replica that was killed. */
  Future<Void> delete() {
    return stored == null ? Future.succeededFuture() : api.send(leases.delete(stored)).mapEmpty();
  }

  private ReplicaLease renewed(ReplicaLease lease, long sentAt) {
    assert owner.isCurrent();
    boolean hadLapsed = renewedAtNanos != null && !isValid();
    stored = lease;
    confirmed = true;
    renewedAtNanos = sentAt;
    if (hadLapsed) {
      onRenewedAfterLapse.run();
    }
    return lease;
  }

  private RuntimeException toException(ApiResponse response) {
    return stored == null
            && (response.notFound() || response.code() == 403 || response.code() == 422)
        ? new StartupException(
            "cannot create a Lease in the namespace %s (%s). Fix that, or set lease-namespace"
                .formatted(leases.namespace(), response.message()))
        : new IllegalStateException(response.message());
  }
}
