package io.coxswain.sharding;

import static java.util.stream.Collectors.toSet;

import io.coxswain.kube.StartupException;
import io.coxswain.kube.ThreadOwner;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.text.Durations;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Acquires and releases shards for this operator replica. The replica has one Lease, which lists
 * the shards that it claims.
 *
 * <p>Three rules ensure that a shard never has two owners:
 *
 * <ol>
 *   <li>A replica acquires a shard only after it has seen one version of the {@link LeaseCache}
 *       that contains its own claim and no other claim to that shard.
 *   <li>It drops a claim only after it has stopped writing to the shard's jobs, and its requests in
 *       flight have ended.
 *   <li>A claim counts for as long as its Lease exists. A peer deletes a Lease only after the lease
 *       duration, and its holder has stopped writing by then. See {@link LeaseTimings}.
 * </ol>
 *
 * <p>It works in rounds, one at a time. Its requests bypass the request queue, so that a burst
 * cannot delay a renewal. The operator's event loop owns it.
 */
public final class ShardCoordinator {
  private static final Logger LOG = LoggerFactory.getLogger(ShardCoordinator.class);

  private final ThreadOwner owner = new ThreadOwner();
  private final Timers timers;
  private final LeaseTimings timings;
  private final String name;
  private final ShardListener listener;
  private final LeaseCache leaseCache;
  private final LeaseRenewer renewer;
  private final PeerLeases peerLeases;
  private final UnownedShardMonitor unownedShards;
  private final Set<Shard> held = new HashSet<>();
  private final Promise<Void> joined = Promise.promise();
  private final Promise<Void> left = Promise.promise();

  private Set<String> controllers = Set.of();
  private boolean active;
  private boolean running;
  private boolean dirty;
  private boolean lapseLogged;

  /** Timers cannot be cancelled, so each is numbered, and only the latest starts a round. */
  private long latestTimer;

  public ShardCoordinator(
      ApiClient api,
      Timers timers,
      LongSupplier nanoTime,
      LeaseRequests leases,
      String name,
      ShardListener listener,
      LeaseTimings timings) {
    ApiClient leaseApi = request -> api.send(request.withTimeout(timings.requestTimeout()));
    this.timers = timers;
    this.timings = timings;
    this.name = name;
    this.listener = listener;
    this.leaseCache = new LeaseCache(name, nanoTime, timings.leaseDuration(), this::wake);
    this.renewer =
        new LeaseRenewer(leaseApi, nanoTime, timings, leases, name, this::renewedAfterLapse);
    this.peerLeases = new PeerLeases(leaseApi, leases, leaseCache, timings);
    this.unownedShards = new UnownedShardMonitor(nanoTime, timings.unownedGracePeriod());
  }

  /**
   * Returns the handler for a watch of {@link LeaseRequests#query}. A dead peer's Lease starts to
   * expire when the handler first sees it.
   */
  public ResourceHandler leaseHandler() {
    return leaseCache;
  }

  /**
   * Joins the group, and offers to run these {@linkplain Shard#controller controllers}. Completes
   * once this replica has a Lease and has acquired those of its shards that were free.
   */
  public Future<Void> join(Set<String> offered) {
    controllers = Set.copyOf(offered);
    active = true;
    wake();
    return joined.future();
  }

  /** Releases each shard as soon as it has no request in flight, and then deletes the Lease. */
  public Future<Void> leave() {
    assert owner.isCurrent();
    controllers = Set.of();
    held.clear();
    if (!active) {
      return Future.succeededFuture();
    }
    listener.drained(job -> true).onSuccess(unused -> wake());
    wake();
    return left.future();
  }

  /**
   * Returns whether this replica owns a shard. That can change at any moment, so ask just before
   * each write.
   */
  public boolean holds(Shard shard) {
    return ownedShards().contains(shard);
  }

  /**
   * Returns how many of the {@link Shard#COUNT} shard numbers this replica owns, for any kind of
   * job.
   */
  public int shardsHeld() {
    Stream<Shard> ofJobs =
        ownedShards().stream().filter(shard -> Shard.isOfJobs(shard.controller()));
    return (int) ofJobs.map(Shard::number).distinct().count();
  }

  /** Describes the shards that have had no owner for longer than a takeover should take, if any. */
  public Optional<String> unservedShards() {
    assert owner.isCurrent();
    return unownedShards.describeUnowned();
  }

  /** Returns the shards that this replica may write to now. The caller must not change the set. */
  Set<Shard> ownedShards() {
    assert owner.isCurrent();
    return renewer.isValid() ? held : Set.of();
  }

  /** Starts a round. If one is running, the next follows it at once. */
  private void wake() {
    assert owner.isCurrent();
    dirty = running;
    if (running || !active) {
      return;
    }
    running = true;
    Future.succeededFuture()
        .compose(unused -> runRound())
        .map(delay -> dirty ? Duration.ZERO : delay)
        .recover(this::handleFailure)
        .onSuccess(this::scheduleNextRound);
  }

  private void scheduleNextRound(Duration delay) {
    running = false;
    if (renewer.isValid() || controllers.isEmpty()) {
      unownedShards.update(controllers, assignedShards(), held, leaseCache.peers());
    } else {
      unownedShards.leaseLapsed(name);
    }
    long timer = ++latestTimer;
    timers.after(
        delay,
        () -> {
          if (timer == latestTimer) {
            wake();
          }
        });
  }

  /** Renews the Lease, releases and acquires shards, and returns the delay until the next round. */
  private Future<Duration> runRound() {
    if (!renewer.syncWith(leaseCache)) {
      LOG.warn("The Lease {} was deleted, so its jobs are other replicas' for now", name);
      held.clear();
      notifyOwnershipChanged();
    }
    Set<Shard> busy = listener.jobsWithRequestsInFlight().map(Shard::of).collect(toSet());
    if (controllers.isEmpty() && (busy.isEmpty() || !renewer.exists())) {
      active = false;
      return renewer.delete().onComplete(unused -> left.tryComplete()).map(timings.retryDelay());
    }
    if (!renewer.exists() && !busy.isEmpty()) {
      // Requests from before the Lease was lost still hang, so leave the jobs to other replicas.
      return Future.succeededFuture(timings.retryDelay());
    }
    Set<Shard> assigned = assignedShards();
    if (held.retainAll(assigned)) {
      notifyOwnershipChanged();
      listener.drained(job -> !assigned.contains(Shard.of(job))).onSuccess(unused -> wake());
    }
    // A shard that is no longer assigned to us stays claimed until its requests have ended.
    Set<Shard> claims = new HashSet<>(assigned);
    claims.addAll(busy);
    return renewer
        .write(controllers, claims)
        .compose(lease -> acquire(assigned, lease))
        .onSuccess(unused -> joined.tryComplete())
        .compose(unused -> peerLeases.deleteExpired())
        .map(
            unused ->
                Durations.min(
                    renewer.untilRenewal(),
                    leaseCache.untilNextExpiry().orElse(timings.leaseDuration())));
  }

  private Set<Shard> assignedShards() {
    return ShardAssignment.assignedTo(
        name,
        controllers,
        leaseCache.peers().stream()
            .collect(
                Collectors.toMap(
                    ReplicaLease::name, ReplicaLease::controllers, (one, other) -> other)));
  }

  private void renewedAfterLapse() {
    LOG.info("The Lease {} is renewed again, after a lapse in writing to jobs", name);
    lapseLogged = false;
    listener.leaseRenewedAfterLapse();
    listener.ownershipChanged();
  }

  /**
   * Acquires the assigned shards that no peer claims, judging by a cache that is at least as new as
   * our own claim.
   */
  private Future<Void> acquire(Set<Shard> assigned, ReplicaLease lease) {
    if (unclaimed(assigned).isEmpty()) {
      return Future.succeededFuture();
    }
    Future<Void> cacheIsCurrent =
        leaseCache.version() < lease.version() ? peerLeases.relist() : Future.succeededFuture();
    return cacheIsCurrent.onSuccess(
        unused -> {
          Set<Shard> acquired = unclaimed(assigned);
          if (leaseCache.own().equals(Optional.of(lease))
              && !controllers.isEmpty()
              && held.addAll(acquired)) {
            if (leaseCache.hasHadPeers()) {
              listener.takingOver();
            }
            notifyOwnershipChanged();
          }
        });
  }

  private Set<Shard> unclaimed(Set<Shard> assigned) {
    Set<Shard> free = new HashSet<>(assigned);
    free.removeAll(held);
    leaseCache.peers().forEach(peer -> free.removeIf(peer::claims));
    return free;
  }

  private Future<Duration> handleFailure(Throwable cause) {
    if (cause instanceof StartupException) {
      joined.tryFail(cause);
    }
    if (joined.future().succeeded() && !renewer.isValid() && !lapseLogged) {
      lapseLogged = true;
      LOG.warn("Writing to no job until the Lease {} is renewed: {}", name, cause.getMessage());
    }
    LOG.debug("A round over the Leases failed", cause);
    // The failure may have been a conflict, which only a fresh view of the Leases can resolve.
    Future<Void> relisted = controllers.isEmpty() ? Future.succeededFuture() : peerLeases.relist();
    return relisted.map(timings.retryDelay()).otherwise(timings.retryDelay());
  }

  private void notifyOwnershipChanged() {
    LOG.info("Holding {} of {} shards", shardsHeld(), Shard.COUNT);
    listener.ownershipChanged();
  }
}
