package io.coxswain.local;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Hands out loopback ports for other processes to bind, each port once. */
final class FreePorts {
  static final String LOOPBACK = "127.0.0.1";

  // Below the range that the kernel draws from for outgoing connections: a port may lie unused for
  // minutes before its replica binds it.
  private static final int FIRST = 10_000;
  private static final int END = 32_768;
  private static final int TRIES = 1_000;

  private final Set<Integer> given = new HashSet<>();

  synchronized int take() {
    for (int i = 0; i < TRIES; i++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, END);
      if (given.add(port) && isFree(port)) {
        return port;
      }
    }
    throw new LocalModeException("no loopback port is free between " + FIRST + " and " + END);
  }

  private static boolean isFree(int port) {
    try (ServerSocket probe = new ServerSocket()) {
      probe.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
