package io.coxswain.local;

import java.util.HashMap;
import java.util.Map;

/**
 * The loopback port that stands for each port of each replica. It is chosen by whichever pod names
 * it first and never changes, so peers agree whenever they start. The node's thread owns it.
 */
final class ReplicaPorts {
  private record Address(String namespace, String replica, int port) {}

  private final FreePorts free = new FreePorts();
  private final Map<Address, Integer> ports = new HashMap<>();

  int of(String namespace, String replica, int port) {
    return ports.computeIfAbsent(new Address(namespace, replica, port), address -> free.take());
  }
}
