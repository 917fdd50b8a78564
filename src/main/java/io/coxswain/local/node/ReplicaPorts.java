package io.coxswain.local.node;

import io.coxswain.local.host.PortAllocator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Maps each port of each replica to a loopback port. The node's thread owns it.
 *
 * <p>A loopback port is allocated when the first pod refers to it, and is kept while any pod that
 * uses it runs. So peers agree on it whenever they start.
 *
 * <p>On a cluster a new pod has its own network, but here the connections of the pod before it stay
 * in TIME-WAIT. So once no running pod uses a port it is released, and later pods get a free one.
 */
final class ReplicaPorts {
  private record PodName(String namespace, String name) {}

  private record Address(PodName replica, int port) {}

  private static final class Assignment {
    final int port;
    final Set<PodName> usedBy = new HashSet<>();
    boolean replicaHasRun;

    Assignment(int port) {
      this.port = port;
    }
  }

  private final PortAllocator allocator = new PortAllocator();
  private final Map<Address, Assignment> assignments = new HashMap<>();

  /**
   * Returns the loopback port for a replica's port, and records that this pod uses it. The replica
   * may be the pod itself.
   */
  int localPortFor(String namespace, String pod, String replica, int port) {
    Assignment assignment =
        assignments.computeIfAbsent(
            new Address(new PodName(namespace, replica), port),
            address -> new Assignment(allocator.allocate()));
    assignment.usedBy.add(new PodName(namespace, pod));
    assignment.replicaHasRun |= pod.equals(replica);
    return assignment.port;
  }

  /** A port that this replica must keep but cannot bind yet, because of its previous run. */
  Optional<Integer> blockedPort(String namespace, String replica) {
    PodName name = new PodName(namespace, replica);
    return assignments.entrySet().stream()
        .filter(entry -> entry.getKey().replica().equals(name) && entry.getValue().replicaHasRun)
        .map(entry -> entry.getValue().port)
        .filter(port -> !PortAllocator.canBeBoundAgain(port))
        .findFirst();
  }

  /** Records that a pod has ended for good, and releases the ports that no other pod uses. */
  void release(String namespace, String pod) {
    PodName name = new PodName(namespace, pod);
    for (var all = assignments.values().iterator(); all.hasNext(); ) {
      Assignment assignment = all.next();
      if (assignment.usedBy.remove(name) && assignment.usedBy.isEmpty()) {
        all.remove();
        allocator.release(assignment.port);
      }
    }
  }
}
