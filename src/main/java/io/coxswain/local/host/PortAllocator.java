package io.coxswain.local.host;

import io.coxswain.local.LocalModeException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Allocates free loopback ports for other processes to bind. A port is not allocated again until it
 * is released. Any thread may use it.
 */
public final class PortAllocator {
  public static final String LOOPBACK = "127.0.0.1";

  // The range is below the kernel's ephemeral ports. A replica may bind its port minutes after it
  // was allocated, and no outgoing connection must take the port meanwhile.
  private static final int FIRST = 10_000;
  private static final int END = 32_768;
  private static final int MAX_TRIES = 1_000;

  private final Set<Integer> allocated = new HashSet<>();

  public synchronized int allocate() {
    for (int i = 0; i < MAX_TRIES; i++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, END);
      if (!allocated.contains(port) && canBind(port, false)) {
        allocated.add(port);
        return port;
      }
    }
    throw new LocalModeException("no loopback port is free between " + FIRST + " and " + END);
  }

  public synchronized void release(int port) {
    allocated.remove(port);
  }

  /**
   * Whether the program that last listened on the port could bind it again. Linux lets a socket
   * share a port with connections in TIME-WAIT only if both it and their listener set SO_REUSEADDR.
   * So a probe that sets the option gets the same result as that program would.
   */
  public static boolean canBeBoundAgain(int port) {
    return canBind(port, true);
  }

  /**
   * The probe binds but does not listen, because a peer that retries the port would connect to it.
   */
  private static boolean canBind(int port, boolean reuseAddress) {
    try (Socket probe = new Socket()) {
      probe.setReuseAddress(reuseAddress);
      probe.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
