package io.coxswain.kube.client;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.StartupException;
import io.fabric8.kubernetes.client.Config;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the proxy settings in a fabric8 {@link Config}, so that fabric8 picks the proxy that
 * kubectl would.
 */
final class ProxySettings {
  private static final Map<String, Integer> DEFAULT_PORTS =
      Map.of("http", 80, "https", 443, "socks5", 1080);

  private ProxySettings() {}

  /** A kubeconfig's {@code proxy-url} always applies, whatever {@code NO_PROXY} says. */
  static void configure(Config config, @Nullable String proxyUrl) {
    if (proxyUrl == null || proxyUrl.isEmpty()) {
      config.setNoProxy(noProxyEntries(config));
      return;
    }
    String proxy = withPort(proxyUrl);
    config.setHttpProxy(proxy);
    config.setHttpsProxy(proxy);
    config.setNoProxy(new String[0]);
  }

  /** Adds the scheme's default port. The URL may hold a password, so errors do not quote it. */
  private static String withPort(String proxyUrl) {
    String remedy = "write the kubeconfig's proxy-url as http://, https:// or socks5://host:port";
    try {
      URI proxy = new URI(proxyUrl);
      Integer port = DEFAULT_PORTS.get(String.valueOf(proxy.getScheme()));
      if (port == null || proxy.getHost() == null) {
        throw new StartupException(remedy);
      }
      return proxy.getPort() < 0
          ? proxy.getScheme() + "://" + proxy.getRawAuthority() + ":" + port
          : proxyUrl;
    } catch (URISyntaxException e) {
      throw new StartupException(remedy);
    }
  }

  /**
   * Translates {@code NO_PROXY} into the suffixes and address ranges that fabric8 can match.
   * fabric8 fails on a wildcard or a space, does not understand ports, and matches every host
   * against an empty entry.
   */
  private static String[] noProxyEntries(Config config) {
    URI server = URI.create(config.getMasterUrl());
    int port =
        server.getPort() < 0 ? DEFAULT_PORTS.getOrDefault(server.getScheme(), 0) : server.getPort();
    List<String> given =
        Arrays.stream(requireNonNullElse(config.getNoProxy(), new String[0]))
            .map(String::strip)
            .toList();
    if (given.contains("*")) {
      config.setHttpProxy(null);
      config.setHttpsProxy(null);
    }
    Stream<String> understood =
        given.stream()
            .map(entry -> entry.replaceFirst("^\\*\\.", "."))
            .map(entry -> entry.replaceFirst("^([^:]+):" + port + "$", "$1"))
            .filter(entry -> entry.matches("[-.:/\\p{Alnum}]+"));
    // As in kubectl, a proxy from the environment is not used to reach this machine.
    Stream<String> loopback =
        Stream.of("127.0.0.1", "localhost").filter(host -> host.equals(server.getHost()));
    return Stream.concat(understood, loopback).toArray(String[]::new);
  }
}
