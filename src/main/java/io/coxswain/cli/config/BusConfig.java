package io.coxswain.cli.config;

import io.coxswain.bus.ListenAddress;
import io.coxswain.bus.PublicBusVerticle;
import io.coxswain.bus.bridge.BridgeOptions;
import io.coxswain.bus.hazelcast.ClusterOptions;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.operator.Operator;
import io.coxswain.text.MessageText;
import io.coxswain.tls.TlsSecret;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds the options of the event bus and the bridge from the configuration. */
public final class BusConfig {
  private static final Pattern MEMBER =
      Pattern.compile("(?<host>[-\\w.]+|\\[[\\p{XDigit}:.]+])(:(?<port>\\d{1,5}))?");
  private static final String MEMBERSHIP_PORT = "5701";

  private BusConfig() {}

  /**
   * Returns the bus's verticle, or nothing if both the cluster and the bridge are off.
   *
   * @throws StartupException if the keys contradict each other
   */
  public static Optional<PublicBusVerticle> of(
      Configuration config, Operator operator, ApiClient api) {
    Optional<ClusterOptions> cluster = cluster(config);
    Optional<BridgeOptions> bridge = bridge(config);
    return cluster.isEmpty() && bridge.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new PublicBusVerticle(operator, api, config.defaults().retention(), cluster, bridge));
  }

  static Optional<ClusterOptions> cluster(Configuration config) {
    if (!config.get(ConfigKeys.CLUSTER)) {
      return Optional.empty();
    }
    InetAddress host = resolve(config, ConfigKeys.BUS_HOST);
    Optional<Path> directory = config.get(ConfigKeys.BUS_TLS_DIR);
    Optional<TlsSecret> secret = config.get(ConfigKeys.BUS_TLS_SECRET);
    if (host.isAnyLocalAddress()) {
      throw new StartupException(
          "bus.host must be the one address at which members reach this one");
    }
    if (directory.isPresent() && secret.isPresent()) {
      throw new StartupException("set only one of bus.tls-dir and bus.tls-secret");
    }
    if (!host.isLoopbackAddress() && directory.isEmpty() && secret.isEmpty()) {
      throw new StartupException(
          "off loopback the event bus needs mutual TLS. Set bus.tls-dir or bus.tls-secret");
    }
    return Optional.of(
        new ClusterOptions(
            config.get(ConfigKeys.BUS_NAME),
            new ListenAddress(host, config.get(ConfigKeys.BUS_PORT)),
            new ListenAddress(host, config.get(ConfigKeys.BUS_MEMBERSHIP_PORT)),
            config.get(ConfigKeys.BUS_MEMBERS),
            directory,
            secret));
  }

  static Optional<BridgeOptions> bridge(Configuration config) {
    return config
        .get(ConfigKeys.BRIDGE_PORT)
        .map(
            port -> {
              InetAddress host = resolve(config, ConfigKeys.BRIDGE_HOST);
              Optional<Path> directory = config.get(ConfigKeys.BRIDGE_TLS_DIR);
              if (!host.isLoopbackAddress() && directory.isEmpty()) {
                throw new StartupException(
                    "off loopback the bridge needs client certificates. Set bridge.tls-dir");
              }
              return new BridgeOptions(new ListenAddress(host, port), directory);
            });
  }

  static String host(String text) {
    return ConfigKey.matching("[-\\w.:%]+", "write an address such as 127.0.0.1").apply(text);
  }

  /**
   * Parses the member list. Every member gets an explicit port, because Hazelcast would otherwise
   * try the next two ports of that host as well.
   */
  static List<String> members(String text) {
    List<String> members = new ArrayList<>();
    for (String member : text.split(",", -1)) {
      Matcher parts = MEMBER.matcher(member.strip());
      if (!parts.matches()) {
        throw new IllegalArgumentException(
            "write hosts, each with or without a port, such as coxswain-members,10.0.0.7:5701");
      }
      String port = Objects.requireNonNullElse(parts.group("port"), MEMBERSHIP_PORT);
      members.add(parts.group("host") + ":" + ConfigKey.number(1, 65_535).apply(port));
    }
    return List.copyOf(members);
  }

  static Optional<TlsSecret> secret(String text) {
    if (text.isEmpty()) {
      return Optional.empty();
    }
    if (!text.matches(ConfigKeys.DNS_LABEL + "/[a-z0-9][-a-z0-9.]{0,252}")) {
      throw new IllegalArgumentException("write NAMESPACE/NAME");
    }
    int slash = text.indexOf('/');
    return Optional.of(new TlsSecret(text.substring(0, slash), text.substring(slash + 1)));
  }

  static Optional<Path> directory(String text) {
    return text.isEmpty() ? Optional.empty() : Optional.of(Path.of(text));
  }

  private static InetAddress resolve(Configuration config, ConfigKey<String> key) {
    try {
      return InetAddress.getAllByName(config.get(key))[0];
    } catch (UnknownHostException e) {
      throw new StartupException(
          "%s is %s, which has no address"
              .formatted(key.name(), MessageText.quote(config.get(key))),
          e);
    }
  }
}
