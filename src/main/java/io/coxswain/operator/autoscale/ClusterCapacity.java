package io.coxswain.operator.autoscale;

import io.coxswain.autoscale.ActivePod;
import io.coxswain.autoscale.RecoveringNodes;
import io.coxswain.autoscale.SchedulableNode;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.kube.watch.Reflector;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.kube.watch.WatchQuery;
import io.coxswain.model.ChildKind;
import io.vertx.core.Future;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Every node's capacity and everybody's live pods, as slim records. The event loop owns it. */
final class ClusterCapacity {
  private static final WatchQuery NODES =
      WatchQuery.of(
          ApiPaths.NODE,
          "",
          FieldFilter.of(
              "metadata.creationTimestamp",
              "spec.unschedulable",
              "spec.taints.effect",
              "status.allocatable",
              "status.conditions.type",
              "status.conditions.status",
              "status.conditions.lastTransitionTime"));
  private static final WatchQuery PODS =
      WatchQuery.of(
              ChildKind.POD.kind(),
              "",
              FieldFilter.of(
                  "metadata.creationTimestamp",
                  "metadata.labels",
                  "metadata.ownerReferences",
                  "spec.nodeName",
                  "spec.hostNetwork",
                  "spec.overhead",
                  "spec.resources",
                  "spec.containers.ports",
                  "spec.containers.resources",
                  "spec.initContainers.resources",
                  "spec.initContainers.restartPolicy",
                  "status.phase",
                  "status.conditions.type",
                  "status.conditions.reason"))
          .withFields("status.phase!=Succeeded,status.phase!=Failed");

  private final Records<SchedulableNode> hosts = new Records<>(SchedulableNode::of);
  private final Records<ActivePod> tenants = new Records<>(ActivePod::of);
  private final RecoveringNodes recovery = new RecoveringNodes();
  private final InstantSource clock;
  private final List<Reflector> watches;

  ClusterCapacity(ApiServerConnection server, Timers timers, InstantSource clock) {
    this.clock = clock;
    watches =
        List.of(
            Reflector.start(server, timers, NODES, new NodeSink()),
            Reflector.start(server, timers, PODS, tenants));
  }

  /** Completes when it is whole. Half a list of pods would look like room to grow into. */
  Future<?> synced() {
    return Future.all(watches.stream().map(Reflector::synced).toList());
  }

  List<SchedulableNode> hosts() {
    return List.copyOf(hosts.byUid.values());
  }

  /** The names of the hosts that have just been down. */
  Set<String> recovering() {
    return recovery.recovering(clock.instant());
  }

  List<ActivePod> tenants() {
    return List.copyOf(tenants.byUid.values());
  }

  void close() {
    watches.forEach(Reflector::close);
  }

  private final class NodeSink implements ResourceHandler {
    @Override
    public void put(JsonNode node, boolean witnessed) {
      hosts.put(node, witnessed);
      recovery.observe(node, clock.instant());
    }

    @Override
    public void remove(String uid) {
      hosts.remove(uid);
      recovery.remove(uid, clock.instant());
    }

    @Override
    public void retain(Set<String> uids, long version) {
      hosts.retain(uids, version);
      recovery.retain(uids, clock.instant());
    }
  }

  private static final class Records<T> implements ResourceHandler {
    private final Map<String, T> byUid = new HashMap<>();
    private final Function<JsonNode, Optional<T>> reader;

    Records(Function<JsonNode, Optional<T>> reader) {
      this.reader = reader;
    }

    @Override
    public void put(JsonNode object, boolean witnessed) {
      String uid = ApiPaths.uidOf(object);
      reader.apply(object).ifPresentOrElse(slim -> byUid.put(uid, slim), () -> remove(uid));
    }

    @Override
    public void remove(String uid) {
      byUid.remove(uid);
    }

    @Override
    public void retain(Set<String> uids, long version) {
      byUid.keySet().retainAll(uids);
    }
  }
}
