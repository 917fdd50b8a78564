package io.coxswain.local.host;

import io.coxswain.local.LocalModeException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Hands out loopback ports for other processes to bind, each to one user at a time. */
public final class PortAllocator {
  public static final String LOOPBACK = "127.0.0.1";

  // Below the range that the kernel draws from for outgoing connections: a port may lie unused for
  // minutes before its replica binds it.
  private static final int FIRST = 10_000;
  private static final int END = 32_768;
  private static final int TRIES = 1_000;

  private final Set<Integer> given = new HashSet<>();

  public synchronized int take() {
    for (int i = 0; i < TRIES; i++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, END);
      if (!given.contains(port) && canBind(port, false)) {
        given.add(port);
        return port;
      }
    }
    throw new LocalModeException("no loopback port is free between " + FIRST + " and " + END);
  }

  public synchronized void giveBack(int port) {
    given.remove(port);
  }

  /**
   * Whether the program that last listened on the port could do so again. Linux lets a socket share
   * a port with connections in TIME-WAIT only if both it and their listener set SO_REUSEADDR, so a
   * probe that sets it fares as that program would.
   */
  public static boolean canBeBoundAgain(int port) {
    return canBind(port, true);
  }

  /** The probe does not listen, since a peer that keeps trying the port would connect to it. */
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
