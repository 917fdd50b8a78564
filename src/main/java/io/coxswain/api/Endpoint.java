package io.coxswain.api;

import io.coxswain.kube.StartupException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.regex.Pattern;

/**
 * Where the HTTP server listens, and whether it asks for a token.
 *
 * @param port 0 for any that is free
 */
public record Endpoint(String host, InetAddress address, int port, boolean needsToken) {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");

  /** Blocks while it looks the host up, once, so that what is judged is what gets bound. */
  public static Endpoint resolve(String host, int port, boolean alwaysToken) {
    try {
      InetAddress address = InetAddress.getByName(host);
      return new Endpoint(host, address, port, alwaysToken || !address.isLoopbackAddress());
    } catch (UnknownHostException e) {
      throw new StartupException(
          "cannot listen on %s, which is no address. Choose another http.host".formatted(host), e);
    }
  }

  /**
   * Whether to answer a request for this name. With no token to stop it, any web site could read
   * the API through a visitor's browser by pointing a name of its own at the loopback address.
   */
  boolean answersTo(String name) {
    return needsToken || LOOPBACK.matcher(name).matches() || name.equalsIgnoreCase(hostInUrl());
  }

  /** Where a browser on this machine finds the page. */
  URI page(int actualPort) {
    String name = address.isAnyLocalAddress() ? "localhost" : hostInUrl();
    return URI.create("http://" + name + ":" + actualPort + "/");
  }

  private String hostInUrl() {
    return host.contains(":") ? "[" + host + "]" : host;
  }
}
