package io.coxswain.bus;

import io.coxswain.kube.StartupException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/**
 * An IP address and a port that the event bus or the bridge listens on.
 *
 * @param port zero picks a free port
 */
public record ListenAddress(InetAddress host, int port) {
  /**
   * Throws a {@link StartupException} if the address cannot be bound. Its message names the
   * configuration keys to change.
   */
  public void requireFree(String configKeys) {
    try (ServerSocket probe = new ServerSocket()) {
      probe.bind(socket());
    } catch (IOException e) {
      throw new StartupException(
          "cannot listen on %s (%s). Change %s".formatted(this, e.getMessage(), configKeys), e);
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
