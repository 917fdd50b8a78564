package io.coxswain.cli.config;

import io.coxswain.http.HttpOptions;
import io.coxswain.http.HttpsOptions;
import io.coxswain.kube.StartupException;
import io.coxswain.tls.TlsSecret;
import io.netty.util.NetUtil;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Builds the HTTP server's options from the configuration. */
public final class HttpConfig {
  private static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1", "::1");
  private static final List<String> ANY_ADDRESS = List.of("0.0.0.0", "::");

  private HttpConfig() {}

  /** Throws a {@link StartupException} if the keys contradict each other. */
  public static HttpOptions endpoint(Configuration config) {
    if (config.get(ConfigKeys.HTTP_TLS_PORT).isEmpty()
        && config.get(ConfigKeys.HTTP_TLS_DIR).isPresent()) {
      throw new StartupException("http.tls-dir is set, but HTTPS is off; set http.tls-port too");
    }
    return HttpOptions.resolve(
        config.get(ConfigKeys.HTTP_HOST),
        config.get(ConfigKeys.HTTP_PORT),
        config.get(ConfigKeys.HTTP_AUTH).equals("token"),
        config.get(ConfigKeys.HTTP_BEHIND_PROXY),
        config.get(ConfigKeys.HTTP_TLS_PORT).map(port -> https(config, port)));
  }

  static List<String> names(String text) {
    List<String> names =
        text.isEmpty() ? List.of() : Arrays.stream(text.split(",", -1)).map(String::strip).toList();
    if (!names.stream().allMatch(HttpConfig::fitsInCertificate)) {
      throw new IllegalArgumentException(
          "write host names or addresses, such as coxswain.example.com,10.0.0.7");
    }
    return names;
  }

  private static HttpsOptions https(Configuration config, int port) {
    Optional<Path> directory = config.get(ConfigKeys.HTTP_TLS_DIR);
    Optional<TlsSecret> secret = config.get(ConfigKeys.HTTP_TLS_SECRET);
    if (directory.isPresent() && secret.isPresent()) {
      throw new StartupException("set only one of http.tls-dir and http.tls-secret");
    }
    // Vert.x would let both servers share the port, and give them connections alternately.
    if (port != 0 && config.get(ConfigKeys.HTTP_PORT).equals(Optional.of(port))) {
      throw new StartupException("http.port and http.tls-port must differ");
    }
    List<String> names = new ArrayList<>(config.get(ConfigKeys.HTTP_TLS_NAMES));
    names.addAll(LOOPBACK);
    String host = config.get(ConfigKeys.HTTP_HOST);
    if (fitsInCertificate(host) && !ANY_ADDRESS.contains(host)) {
      names.add(host);
    }
    return new HttpsOptions(port, directory, secret, List.copyOf(names));
  }

  private static boolean fitsInCertificate(String name) {
    return name.matches("(?i)(\\*\\.)?" + ConfigKeys.DNS_NAME)
        || (name.matches("[\\p{XDigit}:.]+") && NetUtil.isValidIpV6Address(name));
  }
}
