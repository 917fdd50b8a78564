package io.coxswain.http;

import io.coxswain.kube.StartupException;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Where the HTTP server listens, and whether it asks for a token.
 *
 * @param port for plain HTTP: 0 for any that is free, or empty for none
 * @param behindProxy whether a proxy or a mesh protects plain HTTP from other hosts
 */
public record HttpOptions(
    String host,
    InetAddress address,
    Optional<Integer> port,
    boolean needsToken,
    boolean behindProxy,
    Optional<HttpsOptions> https) {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");

  /** An endpoint with plain HTTP only. */
  public static HttpOptions resolve(String host, int port, boolean alwaysToken) {
    return resolve(host, Optional.of(port), alwaysToken, false, Optional.empty());
  }

  /** Blocks while it looks the host up, once, so that what is judged is what gets bound. */
  public static HttpOptions resolve(
      String host,
      Optional<Integer> port,
      boolean alwaysToken,
      boolean behindProxy,
      Optional<HttpsOptions> https) {
    try {
      InetAddress address = InetAddress.getByName(host);
      return new HttpOptions(
          host, address, port, alwaysToken || !address.isLoopbackAddress(), behindProxy, https);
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

  /**
   * Whether plain HTTP may carry a token and an answer to this client. The connections of {@code
   * kubectl port-forward} come from loopback, and have crossed the network under TLS.
   */
  boolean allowsPlainApiFrom(String clientAddress) {
    InetAddress client = NetUtil.createInetAddressFromIpAddressString(clientAddress);
    return behindProxy || (client != null && client.isLoopbackAddress());
  }

  /** Where a browser on this machine finds the page. */
  URI page(int actualPort) {
    String name = address.isAnyLocalAddress() ? "localhost" : hostInUrl();
    return URI.create((port.isPresent() ? "http://" : "https://") + name + ":" + actualPort + "/");
  }

  private String hostInUrl() {
    return host.contains(":") ? "[" + host + "]" : host;
  }
}
