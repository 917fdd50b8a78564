package io.coxswain.cli.doctor;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.sharding.LeaseRequests;
import io.coxswain.sharding.ReplicaLease;
import io.coxswain.sharding.Shard;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * Checks that the replicas hold all shards, that no two groups share jobs, and who may write
 * Leases.
 */
record LeaseCheck(ClusterReader cluster, List<Installation> installations, Instant now) {
  /** A replica renews every 2 s. The margin is for a difference between its clock and ours. */
  private static final Duration MAX_AGE = Duration.ofMinutes(1);

  private static final String POLICY = "coxswain-leases";

  void run(Consumer<Finding> findings) {
    Map<LeaseRequests, List<ReplicaLease>> groups = new LinkedHashMap<>();
    for (JsonNode lease : cluster.list(LeaseRequests.KIND, "", LeaseRequests.SCOPE_LABEL)) {
      LeaseRequests group = LeaseRequests.groupOf(lease);
      Instant renewed = Json.time(lease.path("spec"), "renewTime");
      if (renewed != null && renewed.plus(MAX_AGE).isAfter(now)) {
        groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(ReplicaLease.read(lease));
      } else {
        findings.accept(
            Finding.note(
                "The Lease %s/%s has not been renewed for over a minute. The next replica of its group deletes it."
                    .formatted(group.namespace(), ApiPaths.nameOf(lease))));
      }
    }
    if (groups.isEmpty() && installations.stream().noneMatch(LeaseCheck::isReady)) {
      findings.accept(Finding.note("No replica holds a Lease."));
    }
    groups.forEach((group, leases) -> findings.accept(checkShards(group, leases)));
    checkOverlaps(List.copyOf(groups.keySet()), findings);
    checkSelectors(findings);
    for (Installation installation : installations) {
      LeaseRequests group = installation.options().leases();
      if (isReady(installation) && !groups.containsKey(group)) {
        findings.accept(
            Finding.error(
                "The %s has ready replicas, but none renews a Lease in %s, so no job is served."
                    .formatted(installation.deployment().orElseThrow(), group.namespace()),
                "Read the replicas' log, and check that this machine's clock is right."));
      }
      checkPolicy(group, findings);
    }
  }

  private static boolean isReady(Installation installation) {
    return installation.deployment().filter(each -> each.readyReplicas() > 0).isPresent();
  }

  private static Finding checkShards(LeaseRequests group, List<ReplicaLease> leases) {
    List<String> unclaimed =
        leases.stream()
            .flatMap(lease -> lease.controllers().stream())
            .distinct()
            .filter(
                controller ->
                    Shard.allOf(controller)
                        .anyMatch(shard -> leases.stream().noneMatch(lease -> lease.claims(shard))))
            .sorted()
            .toList();
    String holders =
        MessageText.firstFew(
            leases.stream().map(lease -> MessageText.quote(lease.holder())).toList());
    return unclaimed.isEmpty()
        ? Finding.ok("Every shard of %s is claimed, by %s.".formatted(describe(group), holders))
        : Finding.warning(
            "Among %s, some shards of %s are not claimed."
                .formatted(describe(group), MessageText.firstFew(unclaimed)),
            "If a replica has just stopped, check again in 20 s. Otherwise read the log of "
                + holders
                + ".");
  }

  private void checkOverlaps(List<LeaseRequests> groups, Consumer<Finding> findings) {
    for (int index = 0; index < groups.size(); index++) {
      LeaseRequests one = groups.get(index);
      for (LeaseRequests other : groups.subList(index + 1, groups.size())) {
        if (!Collections.disjoint(Set.copyOf(servedBy(one)), servedBy(other))) {
          findings.accept(
              Finding.error(
                  "Two operators that do not see each other serve the same jobs: %s, and %s."
                      .formatted(describe(one), describe(other)),
                  "Stop one of them, or give both the same namespace and lease-namespace."));
        }
      }
    }
  }

  /** A group whose Deployment is not known is taken to have no selector. */
  private List<String> servedBy(LeaseRequests group) {
    List<Installation> members =
        installations.stream().filter(each -> each.options().leases().equals(group)).toList();
    if (members.isEmpty()) {
      return group.jobNamespace().isEmpty()
          ? cluster.namespaces("")
          : List.of(group.jobNamespace());
    }
    return members.stream().flatMap(each -> each.servedNamespaces(cluster).stream()).toList();
  }

  /** A job is not served if its shard falls to a replica whose selector leaves it out. */
  private void checkSelectors(Consumer<Finding> findings) {
    Map<LeaseRequests, Installation> firstOfGroup = new HashMap<>();
    for (Installation each : installations.stream().filter(Installation::isActive).toList()) {
      Installation first = firstOfGroup.computeIfAbsent(each.options().leases(), unused -> each);
      if (!first.options().namespaceSelector().equals(each.options().namespaceSelector())) {
        findings.accept(
            Finding.error(
                "The %s and the %s share their Leases but not their namespace-selector, so some jobs are not served."
                    .formatted(first.deployment().orElseThrow(), each.deployment().orElseThrow()),
                "Stop one of them, and give it a lease-namespace of its own."));
      }
    }
  }

  /** The editors of a single namespace can stop only jobs that they could delete anyway. */
  private void checkPolicy(LeaseRequests group, Consumer<Finding> findings) {
    if (group.jobNamespace().isEmpty()
        && !AdmissionPolicy.read(cluster, POLICY).enforcedIn(cluster).contains(group.namespace())) {
      findings.accept(
          Finding.warning(
              "Whoever may edit the namespace %s can write Coxswain's Leases, and so stop every job."
                  .formatted(group.namespace()),
              "If users may, name that namespace in k8s/leases/policy.yaml and apply it."));
    }
  }

  private static String describe(LeaseRequests group) {
    return "the replicas for %s with Leases in %s"
        .formatted(
            group.jobNamespace().isEmpty() ? "all namespaces" : group.jobNamespace(),
            group.namespace());
  }
}
