package io.coxswain.operator;

import io.coxswain.autoscale.Host;
import io.coxswain.autoscale.NodeRecovery;
import io.coxswain.autoscale.Tenant;
import io.coxswain.job.ChildKind;
import io.coxswain.kube.ApiServer;
import io.coxswain.kube.Fields;
import io.coxswain.kube.ListWatch;
import io.coxswain.kube.Query;
import io.coxswain.kube.Resources;
import io.coxswain.kube.Sink;
import io.coxswain.kube.Timers;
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
final class Census {
  private static final Query NODES =
      Query.of(
          Resources.NODE,
          "",
          Fields.of(
              "metadata.creationTimestamp",
              "spec.unschedulable",
              "spec.taints.effect",
              "status.allocatable",
              "status.conditions.type",
              "status.conditions.status",
              "status.conditions.lastTransitionTime"));
  private static final Query PODS =
      Query.of(
              ChildKind.POD.kind(),
              "",
              Fields.of(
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

  private final Records<Host> hosts = new Records<>(Host::of);
  private final Records<Tenant> tenants = new Records<>(Tenant::of);
  private final NodeRecovery recovery = new NodeRecovery();
  private final InstantSource clock;
  private final List<ListWatch> watches;

  Census(ApiServer server, Timers timers, InstantSource clock) {
    this.clock = clock;
    watches =
        List.of(
            ListWatch.start(server, timers, NODES, new NodeSink()),
            ListWatch.start(server, timers, PODS, tenants));
  }

  /** Completes when it is whole. Half a list of pods would look like room to grow into. */
  Future<?> synced() {
    return Future.all(watches.stream().map(ListWatch::synced).toList());
  }

  List<Host> hosts() {
    return List.copyOf(hosts.byUid.values());
  }

  /** The names of the hosts that have just been down. */
  Set<String> recovering() {
    return recovery.recovering(clock.instant());
  }

  List<Tenant> tenants() {
    return List.copyOf(tenants.byUid.values());
  }

  void close() {
    watches.forEach(ListWatch::close);
  }

  private final class NodeSink implements Sink {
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

  private static final class Records<T> implements Sink {
    private final Map<String, T> byUid = new HashMap<>();
    private final Function<JsonNode, Optional<T>> reader;

    Records(Function<JsonNode, Optional<T>> reader) {
      this.reader = reader;
    }

    @Override
    public void put(JsonNode object, boolean witnessed) {
      String uid = Resources.uidOf(object);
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
