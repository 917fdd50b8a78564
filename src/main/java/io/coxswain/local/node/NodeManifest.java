package io.coxswain.local.node;

import com.sun.management.OperatingSystemMXBean;
import io.coxswain.local.host.PortAllocator;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.Map;

/** Builds the Node object that stands for this machine. */
final class NodeManifest {
  private NodeManifest() {}

  static Node of(String name, int logPort, Instant now) {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    Map<String, Quantity> capacity =
        Map.of(
            "cpu", new Quantity(Integer.toString(system.getAvailableProcessors())),
            "memory", new Quantity(system.getTotalMemorySize() / 1024 + "Ki"),
            "pods", new Quantity("110"));
    return new NodeBuilder()
        .withNewMetadata()
        .withName(name)
        .addToLabels("kubernetes.io/hostname", name)
        .endMetadata()
        .withNewStatus()
        .withCapacity(capacity)
        .withAllocatable(capacity)
        .addNewAddress(PortAllocator.LOOPBACK, "InternalIP")
        .withNewDaemonEndpoints()
        .withNewKubeletEndpoint(logPort)
        .endDaemonEndpoints()
        .addNewCondition()
        .withType("Ready")
        .withStatus("True")
        .withReason("KubeletReady")
        .withMessage("runs pods as local processes")
        .withLastHeartbeatTime(LocalPodStatus.timestamp(now))
        .withLastTransitionTime(LocalPodStatus.timestamp(now))
        .endCondition()
        .endStatus()
        .build();
  }
}
