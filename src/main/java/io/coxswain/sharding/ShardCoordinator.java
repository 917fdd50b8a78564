package io.coxswain.sharding;

import static java.util.stream.Collectors.toSet;

import io.coxswain.kube.StartupException;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import io.coxswain.text.Words;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * This process's place among the replicas: one Lease, which names the shards that it claims.
 *
 * <p>A shard never has two holders, for three reasons. A replica takes a shard only on seeing a
 * version of the {@link LeaseCache} in which its own claim is stored and nobody else's. It
 * withdraws a claim only once it has stopped writing and has its answers. And a claim counts for as
 * long as its Lease exists, which a peer ends only after a silence longer than the holder goes on
 * writing for.
 *
 * <p>It works in rounds, one at a time, and past the write window. The event loop owns it.
 */
public final class ShardCoordinator {
  private static final Logger LOG = LoggerFactory.getLogger(ShardCoordinator.class);
  private static final Duration RETRY = Duration.ofMillis(500);

  /** A round ends with a renewal in sight, however many Leases have expired. */
  private static final int MOST_DELETES_A_ROUND = 50;

  private final ApiClient api;
  private final Timers timers;

  private final LeaseClient leases;
  private final String name;
  private final ShardListener work;
  private final LeaseCache leaseCache;
  private final LeaseRenewer own;
  private final UnownedShardMonitor coverage;
  private final Set<Shard> held = new HashSet<>();
  private final Promise<Void> joined = Promise.promise();
  private final Promise<Void> left = Promise.promise();

  private Set<String> duties = Set.of();
  private boolean active;
  private boolean running;
  private boolean dirty;
  private boolean troubleTold;
  private long alarm;

  public ShardCoordinator(
      ApiClient api,
      Timers timers,
      LongSupplier nanoTime,
      LeaseClient leases,
      String name,
      ShardListener work) {
    this.api = api;
    this.timers = timers;

    this.leases = leases;
    this.name = name;
    this.work = work;
    this.leaseCache = new LeaseCache(name, nanoTime, this::wake);
    this.coverage = new UnownedShardMonitor(nanoTime);
    this.own = new LeaseRenewer(api, nanoTime, leases, name, this::revived);
  }

  /**
   * Takes a watch of {@link LeaseClient#query}. A dead peer's term runs from when this first sees
   * it.
   */
  public ResourceHandler sink() {
    return leaseCache;
  }

  /** Completes once this replica has a Lease, and those of its shards that were free. */
  public Future<Void> join(Set<String> offered) {
    duties = Set.copyOf(offered);
    active = true;
    wake();
    return joined.future();
  }

  /** Gives up every shard as it drains, and then the Lease. */
  public Future<Void> leave() {
    duties = Set.of();
    held.clear();
    if (!active) {
      return Future.succeededFuture();
    }
    work.settled(job -> true).onSuccess(unused -> wake());
    wake();
    return left.future();
  }

  /** The answer holds only for the moment of asking. */
  public boolean holds(Shard shard) {
    return held.contains(shard) && own.isGood();
  }

  /** Of how many of the {@link Shard#COUNT} shards this replica serves jobs now. */
  public int shardsHeld() {
    Stream<Shard> ofJobs = held.stream().filter(shard -> !shard.equals(Shard.AUTOSCALER));
    return own.isGood() ? (int) ofJobs.map(Shard::number).distinct().count() : 0;
  }

  /** Says which shards have had no owner for longer than a takeover lasts, if any have. */
  public Optional<String> unservedShards() {
    return coverage.unserved();
  }

  private void wake() {
    dirty = running;
    if (running || !active) {
      return;
    }
    running = true;
    Future.succeededFuture()
        .compose(unused -> round())
        .map(pause -> dirty ? Duration.ZERO : pause)
        .recover(this::recover)
        .onSuccess(this::rest);
  }

  private void rest(Duration pause) {
    running = false;
    if (own.isGood() || duties.isEmpty()) {
      coverage.noteClaims(duties, share(), held, leaseCache.peers());
    } else {
      coverage.noteLapsedLease(name);
    }
    long mine = ++alarm;
    timers.after(
        pause,
        () -> {
          if (mine == alarm) {
            wake();
          }
        });
  }

  /** Returns how long the next round can wait. */
  private Future<Duration> round() {
    if (!own.survivesIn(leaseCache)) {
      LOG.warn("The Lease {} was deleted, so its jobs are other replicas' for now", name);
      held.clear();
      announce();
    }
    Set<Shard> busy = work.busy().map(Shard::of).collect(toSet());
    if (duties.isEmpty() && (busy.isEmpty() || !own.exists())) {
      active = false;
      return own.delete().onComplete(unused -> left.tryComplete()).map(RETRY);
    }
    if (!own.exists() && !busy.isEmpty()) {
      // Requests from before the Lease was lost still hang, so the jobs are better off elsewhere.
      return Future.succeededFuture(RETRY);
    }
    Set<Shard> share = share();
    if (held.retainAll(share)) {
      announce();
      work.settled(job -> !share.contains(Shard.of(job))).onSuccess(unused -> wake());
    }
    Set<Shard> claims = new HashSet<>(share);
    claims.addAll(busy);
    return own.store(duties, claims)
        .compose(lease -> take(share, lease))
        .onSuccess(unused -> joined.tryComplete())
        .compose(unused -> deleteExpired())
        .map(
            unused ->
                Durations.min(
                    own.untilRenewal(), leaseCache.untilNextExpiry().orElse(ReplicaLease.TERM)));
  }

  private Set<Shard> share() {
    return ShardAssignment.shareOf(
        name,
        duties,
        leaseCache.peers().stream()
            .collect(
                Collectors.toMap(ReplicaLease::name, ReplicaLease::duties, (one, other) -> other)));
  }

  private void revived() {
    LOG.info("The Lease {} is renewed again, after a lapse in writing to jobs", name);
    troubleTold = false;
    work.backInTouch();
    work.ownershipChanged();
  }

  /** Takes what no peer claims, by a roll that is no older than our own claim. */
  private Future<Void> take(Set<Shard> share, ReplicaLease lease) {
    if (unclaimed(share).isEmpty()) {
      return Future.succeededFuture();
    }
    return (leaseCache.version() < lease.version() ? list() : Future.<Void>succeededFuture())
        .onSuccess(
            unused -> {
              Set<Shard> gained = unclaimed(share);
              if (leaseCache.own().equals(Optional.of(lease))
                  && !duties.isEmpty()
                  && held.addAll(gained)) {
                if (leaseCache.hasHadPeers()) {
                  work.takingOver();
                }
                announce();
              }
            });
  }

  private Set<Shard> unclaimed(Set<Shard> share) {
    Set<Shard> free = new HashSet<>(share);
    free.removeAll(held);
    leaseCache.peers().forEach(peer -> free.removeIf(peer::claims));
    return free;
  }

  private Future<Void> deleteExpired() {
    List<Future<Void>> deletes =
        leaseCache.expired().stream().limit(MOST_DELETES_A_ROUND).map(this::expire).toList();
    return deletes.isEmpty()
        ? Future.succeededFuture()
        : Future.all(deletes).compose(unused -> list());
  }

  private Future<Void> expire(ReplicaLease peer) {
    return delete(peer)
        .compose(
            response -> {
              if (response.ok()) {
                LOG.warn(
                    "Taking over from {} ({}), which has fallen silent",
                    peer.name(),
                    Words.quote(peer.holder()));
              }
              return response.ok() || response.conflict() || response.notFound()
                  ? Future.succeededFuture()
                  : Future.failedFuture(response.words());
            });
  }

  /** A finalizer would keep the Lease, and so its claims, for good. */
  private Future<ApiResponse> delete(ReplicaLease peer) {
    if (!peer.hasFinalizers()) {
      return api.send(leases.deleteUnlessRenewed(peer, peer.version()));
    }
    return api.send(leases.write(peer))
        .compose(
            response ->
                response.ok()
                    ? api.send(
                        leases.deleteUnlessRenewed(peer, ApiPaths.versionOf(response.json())))
                    : Future.succeededFuture(response));
  }

  private Future<Void> list() {
    return listFrom("", new ArrayList<>());
  }

  private Future<Void> listFrom(String continueToken, List<ReplicaLease> listed) {
    return api.send(leases.list(continueToken))
        .compose(
            response -> {
              if (!response.ok()) {
                return Future.failedFuture(response.words());
              }
              JsonNode page = response.json();
              page.path("items").forEach(item -> listed.add(ReplicaLease.read(item)));
              String next = Json.text(page.path("metadata"), "continue");
              if (!next.isEmpty()) {
                return listFrom(next, listed);
              }
              leaseCache.takeList(listed, ApiPaths.versionOf(page));
              return Future.succeededFuture();
            });
  }

  private Future<Duration> recover(Throwable cause) {
    if (cause instanceof StartupException) {
      joined.tryFail(cause);
    }
    if (joined.future().succeeded() && !own.isGood() && !troubleTold) {
      troubleTold = true;
      LOG.warn("Writing to no job until the Lease {} is renewed: {}", name, cause.getMessage());
    }
    LOG.debug("A round over the Leases failed", cause);
    return (duties.isEmpty() ? Future.succeededFuture() : list()).map(RETRY).otherwise(RETRY);
  }

  private void announce() {
    LOG.info("Holding {} of {} shards", shardsHeld(), Shard.COUNT);
    work.ownershipChanged();
  }
}
