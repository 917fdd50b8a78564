package io.coxswain.http;

import io.coxswain.kube.StartupException;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Where the HTTP server listens, and whether it requires a token.
 *
 * @param port the port for plain HTTP. Zero picks a free port, and empty turns plain HTTP off.
 * @param behindProxy whether a proxy or a service mesh protects plain HTTP traffic from other hosts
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

  /** Returns options for plain HTTP only. */
  public static HttpOptions resolve(String host, int port, boolean alwaysToken) {
    return resolve(host, Optional.of(port), alwaysToken, false, Optional.empty());
  }

  /**
   * Resolves the host name, which blocks. It is resolved only once, so the address that decides
   * whether a token is needed is also the address that the server binds.
   */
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
   * Guards against DNS rebinding. When no token is required, any web site could read the API
   * through a visitor's browser by pointing its own host name at the loopback address.
   */
  boolean acceptsHostHeader(String name) {
    return needsToken || LOOPBACK.matcher(name).matches() || name.equalsIgnoreCase(hostInUrl());
  }

  /**
   * Whether this client may use the API without TLS. Loopback is allowed, which includes {@code
   * kubectl port-forward}: its traffic crosses the network under TLS and then arrives from
   * loopback.
   */
  boolean allowsPlainApiFrom(String clientAddress) {
    InetAddress client = NetUtil.createInetAddressFromIpAddressString(clientAddress);
    return behindProxy || (client != null && client.isLoopbackAddress());
  }

  /** Returns the URL at which a browser on this machine finds the web page. */
  URI pageUrl(int actualPort) {
    String name = address.isAnyLocalAddress() ? "localhost" : hostInUrl();
    return URI.create((port.isPresent() ? "http://" : "https://") + name + ":" + actualPort + "/");
  }

  private String hostInUrl() {
    return host.contains(":") ? "[" + host + "]" : host;
  }
}
