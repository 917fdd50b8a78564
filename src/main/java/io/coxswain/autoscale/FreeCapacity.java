package io.coxswain.autoscale;

import io.coxswain.model.template.ComputeResources;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Tracks what is free on each node, and under the cluster's load ceiling, during one plan.
 *
 * <p>The two are separate accounts. A pod is <em>counted</em> when its requests are part of the
 * cluster's load, and <em>placed</em> when they are taken from one node.
 */
final class FreeCapacity {
  private final Map<String, NodeCapacity> nodes = new TreeMap<>();
  private final Set<ComputeResources> nodeSizes = new HashSet<>();
  private final Set<String> recovering;

  /** The part of the ceiling that comes from recovering nodes. */
  private final ComputeResources recoveringShare;

  /** The ceiling minus the load. It is negative for a resource that is overcommitted. */
  private ComputeResources headroom;

  /** The free resources and the used host ports of one node. */
  static final class NodeCapacity {
    final String name;
    private ComputeResources free;
    private final List<Integer> usedPorts;

    private NodeCapacity(String name, ComputeResources free, List<Integer> ports) {
      this.name = name;
      this.free = free;
      this.usedPorts = new ArrayList<>(ports);
    }

    NodeCapacity copy() {
      return new NodeCapacity(name, free, usedPorts);
    }

    boolean fits(PodRequests requests) {
      return requests.resources().fitsIn(free)
          && Collections.disjoint(requests.hostPorts(), usedPorts);
    }

    /** Whether removing a pod would free a resource or a port that a waiting pod lacks here. */
    boolean conflicts(PodRequests running, PodRequests wanted) {
      return !running
              .resources()
              .overlapWith(wanted.resources().shortfallFrom(free))
              .equals(ComputeResources.NONE)
          || !Collections.disjoint(running.hostPorts(), wanted.hostPorts());
    }

    void take(PodRequests requests) {
      free = free.minus(requests.resources());
      usedPorts.addAll(requests.hostPorts());
    }

    void release(PodRequests requests) {
      free = free.plus(requests.resources());
      requests.hostPorts().forEach(usedPorts::remove);
    }
  }

  FreeCapacity(Collection<SchedulableNode> schedulable, Set<String> recovering, double maxLoad) {
    this.recovering = recovering;
    ComputeResources total = ComputeResources.NONE;
    ComputeResources reliable = ComputeResources.NONE;
    for (SchedulableNode node : schedulable) {
      nodes.put(node.name(), new NodeCapacity(node.name(), node.allocatable(), List.of()));
      nodeSizes.add(node.allocatable());
      total = total.plus(node.allocatable());
      if (!recovering.contains(node.name())) {
        reliable = reliable.plus(node.allocatable());
      }
    }
    headroom = ceiling(total, maxLoad);
    recoveringShare = headroom.minus(ceiling(reliable, maxLoad));
  }

  boolean isSchedulable(String nodeName) {
    return nodes.containsKey(nodeName);
  }

  /**
   * Adds a pod to the load if it is bound to a schedulable node, or if it waits and would fit on an
   * empty one. A bound pod is also placed on its node.
   */
  void count(PodPlacement placement) {
    NodeCapacity node = nodes.get(placement.boundTo);
    placement.counted =
        node != null
            || (placement.isWaiting()
                && nodeSizes.stream().anyMatch(placement.requests.resources()::fitsIn));
    if (placement.counted) {
      headroom = headroom.minus(placement.requests.resources());
    }
    if (node != null) {
      put(placement, node);
    }
  }

  /** Places a counted, waiting pod on the first node that fits. Returns false if none does. */
  boolean place(PodPlacement placement) {
    for (NodeCapacity node : nodes.values()) {
      if (node.fits(placement.requests)) {
        put(placement, node);
        return true;
      }
    }
    return false;
  }

  void remove(PodPlacement placement) {
    if (placement.counted) {
      headroom = headroom.plus(placement.requests.resources());
    }
    if (placement.node != null) {
      placement.node.release(placement.requests);
    }
    placement.counted = false;
    placement.node = null;
  }

  /**
   * Counts and places a pod if it fits both under the ceiling and on a node. A bound pod must fit
   * on its own node. If that node is not schedulable, the pod takes no capacity and always fits.
   */
  boolean tryAdd(PodPlacement placement) {
    NodeCapacity boundNode = nodes.get(placement.boundTo);
    if (boundNode == null && !placement.isWaiting()) {
      return true;
    }
    if (!placement.requests.resources().fitsIn(headroom)
        || !(boundNode == null ? place(placement) : boundNode.fits(placement.requests))) {
      return false;
    }
    count(placement);
    return true;
  }

  /**
   * Counts and places a new trainer if the load would still fit without the recovering nodes.
   * Planning it on a healthy node is not enough, because the scheduler may choose a recovering one.
   */
  boolean tryAddNewTrainer(PodPlacement placement) {
    if (!placement.requests.resources().fitsIn(headroom.minus(recoveringShare))) {
      return false;
    }
    for (NodeCapacity node : nodes.values()) {
      if (!recovering.contains(node.name) && node.fits(placement.requests)) {
        put(placement, node);
        count(placement);
        return true;
      }
    }
    return false;
  }

  /** How far the load is over the ceiling, for each resource. */
  ComputeResources excess() {
    return ComputeResources.NONE.minus(headroom).max(ComputeResources.NONE);
  }

  private static void put(PodPlacement placement, NodeCapacity node) {
    node.take(placement.requests);
    placement.node = node;
  }

  /**
   * Applies {@code maxLoad} to CPU and memory only. GPUs and pod slots are indivisible, so a margin
   * would leave a whole one idle.
   */
  private static ComputeResources ceiling(ComputeResources capacity, double maxLoad) {
    return new ComputeResources(
        share(capacity.millicores(), maxLoad),
        share(capacity.memory(), maxLoad),
        capacity.gpus(),
        capacity.pods());
  }

  private static long share(long total, double fraction) {
    return BigDecimal.valueOf(total).multiply(BigDecimal.valueOf(fraction)).longValue();
  }
}
