package io.coxswain.local.node;

import io.coxswain.local.host.PortAllocator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The loopback port that stands for each port of each replica. The node's thread owns it.
 *
 * <p>A port is chosen by whichever pod names it first, and stays while any pod that was told it
 * runs, so peers agree whenever they start. On a cluster a new pod has a network of its own, but
 * here its predecessor's connections linger in TIME-WAIT. So a port that no running pod knows is
 * forgotten, and the next pods get a free one.
 */
final class ReplicaPorts {
  private record PodName(String namespace, String name) {}

  private record Address(PodName replica, int port) {}

  private static final class Assignment {
    final int port;
    final Set<PodName> knownTo = new HashSet<>();
    boolean replicaHasRun;

    Assignment(int port) {
      this.port = port;
    }
  }

  private final PortAllocator free = new PortAllocator();
  private final Map<Address, Assignment> assignments = new HashMap<>();

  /** Tells a pod which port stands for that of a replica, which may be the pod itself. */
  int tell(String namespace, String pod, String replica, int port) {
    Assignment assignment =
        assignments.computeIfAbsent(
            new Address(new PodName(namespace, replica), port),
            address -> new Assignment(free.take()));
    assignment.knownTo.add(new PodName(namespace, pod));
    assignment.replicaHasRun |= pod.equals(replica);
    return assignment.port;
  }

  /** A port that this replica has to keep, and that its earlier run has left unusable for now. */
  Optional<Integer> lingering(String namespace, String replica) {
    PodName name = new PodName(namespace, replica);
    return assignments.entrySet().stream()
        .filter(entry -> entry.getKey().replica().equals(name) && entry.getValue().replicaHasRun)
        .map(entry -> entry.getValue().port)
        .filter(port -> !PortAllocator.canBeBoundAgain(port))
        .findFirst();
  }

  /** Call it once the pod will run no more. */
  void release(String namespace, String pod) {
    PodName name = new PodName(namespace, pod);
    for (var all = assignments.values().iterator(); all.hasNext(); ) {
      Assignment assignment = all.next();
      if (assignment.knownTo.remove(name) && assignment.knownTo.isEmpty()) {
        all.remove();
        free.giveBack(assignment.port);
      }
    }
  }
}
