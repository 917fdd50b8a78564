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

/** What is free on each node, and under the cluster's ceiling, while a plan is worked out. */
final class FreeCapacity {
  private final Map<String, Room> rooms = new TreeMap<>();
  private final Set<ComputeResources> nodeSizes = new HashSet<>();
  private final Set<String> recovering;

  /** The part of the ceiling that the recovering nodes give. */
  private final ComputeResources unreliable;

  private ComputeResources headroom;

  /** One node. */
  static final class Room {
    final String name;
    private ComputeResources free;
    private final List<Integer> ports;

    private Room(String name, ComputeResources free, List<Integer> ports) {
      this.name = name;
      this.free = free;
      this.ports = new ArrayList<>(ports);
    }

    Room copy() {
      return new Room(name, free, ports);
    }

    boolean fits(PodRequests requests) {
      return requests.resources().fitsIn(free) && Collections.disjoint(requests.hostPorts(), ports);
    }

    /** Whether one claim holds some of what another lacks here. */
    boolean isInTheWay(PodRequests holder, PodRequests wanted) {
      return !holder
              .resources()
              .sharedWith(wanted.resources().lackIn(free))
              .equals(ComputeResources.NONE)
          || !Collections.disjoint(holder.hostPorts(), wanted.hostPorts());
    }

    void take(PodRequests requests) {
      free = free.minus(requests.resources());
      ports.addAll(requests.hostPorts());
    }

    void release(PodRequests requests) {
      free = free.plus(requests.resources());
      requests.hostPorts().forEach(ports::remove);
    }
  }

  FreeCapacity(Collection<SchedulableNode> hosts, Set<String> recovering, double maxLoad) {
    this.recovering = recovering;
    ComputeResources total = ComputeResources.NONE;
    ComputeResources reliable = ComputeResources.NONE;
    for (SchedulableNode host : hosts) {
      rooms.put(host.name(), new Room(host.name(), host.allocatable(), List.of()));
      nodeSizes.add(host.allocatable());
      total = total.plus(host.allocatable());
      if (!recovering.contains(host.name())) {
        reliable = reliable.plus(host.allocatable());
      }
    }
    headroom = ceiling(total, maxLoad);
    unreliable = headroom.minus(ceiling(reliable, maxLoad));
  }

  boolean has(String node) {
    return rooms.containsKey(node);
  }

  /** Adds a pod to the load, if it is on one of the nodes or waits for one that could hold it. */
  void count(PodPlacement placement) {
    Room room = rooms.get(placement.boundTo);
    placement.counted =
        room != null
            || (placement.isWaiting()
                && nodeSizes.stream().anyMatch(placement.requests.resources()::fitsIn));
    if (placement.counted) {
      headroom = headroom.minus(placement.requests.resources());
    }
    if (room != null) {
      put(placement, room);
    }
  }

  /** Finds a node for a waiting pod that has been counted. */
  boolean place(PodPlacement placement) {
    for (Room room : rooms.values()) {
      if (room.fits(placement.requests)) {
        put(placement, room);
        return true;
      }
    }
    return false;
  }

  void remove(PodPlacement placement) {
    if (placement.counted) {
      headroom = headroom.plus(placement.requests.resources());
    }
    if (placement.room != null) {
      placement.room.release(placement.requests);
    }
    placement.counted = false;
    placement.room = null;
  }

  /**
   * Counts and places a pod, if it fits under the ceiling and on a node: its own, if it has one.
   */
  boolean admit(PodPlacement placement) {
    Room own = rooms.get(placement.boundTo);
    if (own == null && !placement.isWaiting()) {
      return true;
    }
    if (!placement.requests.resources().fitsIn(headroom)
        || !(own == null ? place(placement) : own.fits(placement.requests))) {
      return false;
    }
    count(placement);
    return true;
  }

  /**
   * Counts and places a new trainer, if the load would still fit without the recovering nodes. It
   * is not enough to plan it on another node, since the scheduler may put it on one of those.
   */
  boolean admitGrowth(PodPlacement placement) {
    if (!placement.requests.resources().fitsIn(headroom.minus(unreliable))) {
      return false;
    }
    for (Room room : rooms.values()) {
      if (!recovering.contains(room.name) && room.fits(placement.requests)) {
        put(placement, room);
        count(placement);
        return true;
      }
    }
    return false;
  }

  /** By how much the load is over the ceiling. */
  ComputeResources excess() {
    return ComputeResources.NONE.minus(headroom).max(ComputeResources.NONE);
  }

  private static void put(PodPlacement placement, Room room) {
    room.take(placement.requests);
    placement.room = room;
  }

  /** GPUs and pod slots come whole, so a margin would leave one idle for nothing. */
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
