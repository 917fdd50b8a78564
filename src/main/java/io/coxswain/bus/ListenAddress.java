package io.coxswain.bus;

import io.coxswain.kube.StartupException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/**
 * Somewhere to listen.
 *
 * @param port 0 for any that is free
 */
public record ListenAddress(InetAddress host, int port) {
  /** Throws a {@link StartupException} that names the keys to change, if it cannot be bound. */
  public void requireFree(String keys) {
    try (ServerSocket probe = new ServerSocket()) {
      probe.bind(socket());
    } catch (IOException e) {
      throw new StartupException(
          "cannot listen on %s (%s). Change %s".formatted(this, e.getMessage(), keys), e);
    }
  }

  public String address() {
    return host.getHostAddress();
  }

  public InetSocketAddress socket() {
    return new InetSocketAddress(host, port);
  }

  @Override
  public String toString() {
    return address() + " port " + port;
  }
}
