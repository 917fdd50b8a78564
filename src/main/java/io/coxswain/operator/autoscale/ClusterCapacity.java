package io.coxswain.operator.autoscale;

import io.coxswain.autoscale.ActivePod;
import io.coxswain.autoscale.RecoveringNodes;
import io.coxswain.autoscale.SchedulableNode;
import io.coxswain.kube.ThreadOwner;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.kube.watch.Reflector;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.kube.watch.WatchQuery;
import io.coxswain.kube.watch.WatchTimings;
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

/**
 * Watches every node and every unfinished pod in the cluster, and keeps the few fields that the
 * autoscaler needs. The operator's event loop owns it.
 */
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

  private final ThreadOwner owner = new ThreadOwner();
  private final RecordStore<SchedulableNode> nodes = new RecordStore<>(SchedulableNode::of);
  private final RecordStore<ActivePod> pods = new RecordStore<>(ActivePod::of);
  private final RecoveringNodes recovery = new RecoveringNodes();
  private final InstantSource clock;
  private final List<Reflector> watches;

  ClusterCapacity(
      ApiServerConnection server, Timers timers, WatchTimings timings, InstantSource clock) {
    this.clock = clock;
    watches =
        List.of(
            Reflector.start(server, timers, NODES, new NodeHandler(), timings),
            Reflector.start(server, timers, PODS, pods, timings));
  }

  /** Completes when both lists have ended. A partial list of pods would look like free capacity. */
  Future<?> synced() {
    return Future.all(watches.stream().map(Reflector::synced).toList());
  }

  List<SchedulableNode> nodes() {
    return List.copyOf(nodes.byUid.values());
  }

  /** Returns the names of the nodes that were down a short while ago. */
  Set<String> recovering() {
    return recovery.recovering(clock.instant());
  }

  List<ActivePod> pods() {
    assert owner.isCurrent();
    return List.copyOf(pods.byUid.values());
  }

  void close() {
    watches.forEach(Reflector::close);
  }

  private final class NodeHandler implements ResourceHandler {
    @Override
    public void put(JsonNode node, boolean fromWatch) {
      assert owner.isCurrent();
      nodes.put(node, fromWatch);
      recovery.observe(node, clock.instant());
    }

    @Override
    public void remove(String uid) {
      nodes.remove(uid);
      recovery.remove(uid, clock.instant());
    }

    @Override
    public void retain(Set<String> uids, long version) {
      nodes.retain(uids, version);
      recovery.retain(uids, clock.instant());
    }
  }

  private static final class RecordStore<T> implements ResourceHandler {
    private final Map<String, T> byUid = new HashMap<>();
    private final Function<JsonNode, Optional<T>> reader;

    RecordStore(Function<JsonNode, Optional<T>> reader) {
      this.reader = reader;
    }

    @Override
    public void put(JsonNode object, boolean fromWatch) {
      String uid = ApiPaths.uidOf(object);
      reader.apply(object).ifPresentOrElse(record -> byUid.put(uid, record), () -> remove(uid));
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
