package io.coxswain.sharding;

import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Lists the group's Leases into the {@link LeaseCache}, and deletes those of peers that have
 * stopped renewing. It runs on the event loop of the {@link ShardCoordinator}.
 */
final class PeerLeases {
  private static final Logger LOG = LoggerFactory.getLogger(PeerLeases.class);

  /** Keeps a round short, so that our own renewal is on time however many Leases have expired. */
  private static final int MAX_DELETES_PER_ROUND = 50;

  private final ApiClient api;
  private final LeaseRequests leases;
  private final LeaseCache cache;
  private final LeaseTimings timings;

  PeerLeases(ApiClient api, LeaseRequests leases, LeaseCache cache, LeaseTimings timings) {
    this.api = api;
    this.leases = leases;
    this.cache = cache;
    this.timings = timings;
  }

  /** Brings the cache up to date without waiting for the watch, which may be slow or dead. */
  Future<Void> relist() {
    return listFrom("", new ArrayList<>());
  }

  Future<Void> deleteExpired() {
    List<Future<Void>> deletes =
        cache.expired().stream().limit(MAX_DELETES_PER_ROUND).map(this::expire).toList();
    return deletes.isEmpty()
        ? Future.succeededFuture()
        : Future.all(deletes).compose(unused -> relist());
  }

  /** A conflict means that the peer has renewed after all, and a 404 that another was faster. */
  private Future<Void> expire(ReplicaLease peer) {
    return delete(peer)
        .compose(
            response -> {
              if (response.ok()) {
                LOG.warn(
                    "Taking over from {} ({}), which has fallen silent",
                    peer.name(),
                    MessageText.quote(peer.holder()));
              }
              return response.ok() || response.conflict() || response.notFound()
                  ? Future.succeededFuture()
                  : Future.failedFuture(response.message());
            });
  }

  /** Removes any finalizers first, because they would keep the Lease and its claims for good. */
  private Future<ApiResponse> delete(ReplicaLease peer) {
    if (!peer.hasFinalizers()) {
      return api.send(leases.deleteUnlessRenewed(peer, peer.version()));
    }
    return api.send(leases.write(peer, timings.leaseDuration()))
        .compose(
            response ->
                response.ok()
                    ? api.send(
                        leases.deleteUnlessRenewed(peer, ApiPaths.versionOf(response.json())))
                    : Future.succeededFuture(response));
  }

  private Future<Void> listFrom(String continueToken, List<ReplicaLease> listed) {
    return api.send(leases.list(continueToken))
        .compose(
            response -> {
              if (!response.ok()) {
                return Future.failedFuture(response.message());
              }
              JsonNode page = response.json();
              page.path("items").forEach(item -> listed.add(ReplicaLease.read(item)));
              String next = Json.text(page.path("metadata"), "continue");
              if (!next.isEmpty()) {
                return listFrom(next, listed);
              }
              cache.putList(listed, ApiPaths.versionOf(page));
              return Future.succeededFuture();
            });
  }
}
