package io.coxswain.cli;

import static io.coxswain.cli.Key.matching;
import static io.coxswain.cli.Key.number;
import static io.coxswain.cli.Key.oneOf;
import static io.coxswain.cli.Key.unless;
import static java.util.stream.Collectors.toSet;

import io.coxswain.cluster.IdentitySecret;
import io.coxswain.framework.Framework;
import io.coxswain.framework.Frameworks;
import io.coxswain.job.CleanPodPolicy;
import io.coxswain.job.Durations;
import io.coxswain.job.Setting;
import io.coxswain.job.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Every configuration key, in the order of {@code conf/coxswain.yaml}. */
final class Keys {
  static final String DNS_LABEL = "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?";

  static final String DNS_NAME = DNS_LABEL + "(\\." + DNS_LABEL + "){0,20}";
  private static final List<Key<?>> DECLARED = new ArrayList<>();

  static final Key<String> NAMESPACE =
      key("namespace", matching("|" + DNS_LABEL, "name one namespace, or leave it empty"));
  static final Key<String> LEASE_NAMESPACE =
      key("lease-namespace", matching("|" + DNS_LABEL, "name one namespace, or leave it empty"));
  static final Key<List<Framework>> KINDS = key("kinds", Keys::kinds);
  static final Key<String> CLUSTER_DOMAIN =
      key("cluster-domain", matching("|" + DNS_NAME, "write a domain such as cluster.local"));
  static final Key<String> GANG_SCHEDULER =
      key(
          "gang-scheduler-name",
          matching("|(?i:volcano)|" + DNS_NAME, "write volcano, or the name of a scheduler"));
  static final Key<Integer> WRITES_IN_FLIGHT = key("writes-in-flight", number(1, 1_000));
  static final Key<Duration> SHUTDOWN_TIMEOUT = key("shutdown-timeout", Durations::parse);

  static final Key<String> HTTP_HOST =
      key("http.host", matching("[-\\w.:%]+", "write an address such as 127.0.0.1 or 0.0.0.0"));
  static final Key<Optional<Integer>> HTTP_PORT =
      key("http.port", unless("off", number(0, 65_535)));
  static final Key<String> HTTP_AUTH = key("http.auth", oneOf(List.of("auto", "token")));
  static final Key<Boolean> HTTP_BEHIND_PROXY =
      key("http.behind-proxy", text -> Words.choose(text, List.of(true, false)));
  static final Key<Optional<Integer>> HTTP_TLS_PORT =
      key("http.tls-port", unless("off", number(0, 65_535)));
  static final Key<Optional<Path>> HTTP_TLS_DIR = key("http.tls-dir", BusSetup::directory);
  static final Key<Optional<IdentitySecret>> HTTP_TLS_SECRET =
      key("http.tls-secret", BusSetup::secret);
  static final Key<List<String>> HTTP_TLS_NAMES = key("http.tls-names", HttpSetup::names);

  static final Key<Boolean> CLUSTER =
      key("cluster", text -> Words.choose(text, List.of(true, false)));
  static final Key<String> BUS_NAME =
      key("bus.name", matching("[-\\w.]{1,63}", "use letters, digits, dots and hyphens"));
  static final Key<String> BUS_HOST = key("bus.host", BusSetup::host);
  static final Key<Integer> BUS_PORT = key("bus.port", number(0, 65_535));
  static final Key<Integer> BUS_MEMBERSHIP_PORT = key("bus.membership-port", number(1, 65_535));
  static final Key<List<String>> BUS_MEMBERS = key("bus.members", BusSetup::members);
  static final Key<Optional<Path>> BUS_TLS_DIR = key("bus.tls-dir", BusSetup::directory);
  static final Key<Optional<IdentitySecret>> BUS_TLS_SECRET =
      key("bus.tls-secret", BusSetup::secret);

  static final Key<String> BRIDGE_HOST = key("bridge.host", BusSetup::host);
  static final Key<Optional<Integer>> BRIDGE_PORT =
      key("bridge.port", unless("off", number(0, 65_535)));
  static final Key<Optional<Path>> BRIDGE_TLS_DIR = key("bridge.tls-dir", BusSetup::directory);

  static final Key<String> LOG_FORMAT = key("log.format", oneOf(List.of("text", "json")));
  static final Key<String> LOG_LEVEL =
      key("log.level", oneOf(List.of("error", "warn", "info", "debug")));

  static final Map<Setting<?>, Key<?>> DEFAULTS = defaults();

  static final Key<CleanPodPolicy> CLEAN_POD_POLICY =
      key("gc.clean-pod-policy", oneOf(List.of(CleanPodPolicy.values())));
  static final Key<Duration> TTL_AFTER_SUCCESS = key("gc.ttl-after-success", Durations::parse);
  static final Key<Duration> TTL_AFTER_FAILURE = key("gc.ttl-after-failure", Durations::parse);
  static final Key<Duration> MAX_TTL = key("gc.max-ttl", Durations::parse);
  static final Key<Optional<Integer>> MAX_FINISHED =
      key("gc.max-finished-per-namespace", unless("unlimited", number(0, 1_000_000)));

  static final Key<String> INIT_IMAGE = key("pytorch.init-container-image", Keys::image);
  static final Key<Integer> INIT_MAX_TRIES =
      key("pytorch.init-container-max-tries", number(1, 1_000_000));
  static final Key<String> INIT_TEMPLATE =
      key("pytorch.init-container-template-file", InitContainerFile::read);

  static final Key<String> PADDLE_IMAGE = key("trainingjob.image", Keys::image);
  static final Key<String> ETCD_IMAGE = key("trainingjob.etcd-image", Keys::image);
  static final Key<Optional<String>> PADDLE_PULL_POLICY =
      key(
          "trainingjob.image-pull-policy",
          unless("default", oneOf(List.of("Always", "IfNotPresent", "Never"))));
  static final Key<Double> MAX_LOAD = key("trainingjob.max-load", Keys::share);

  static final List<Key<?>> ALL = List.copyOf(DECLARED);

  private Keys() {}

  private static <T> Key<T> key(String name, Function<String, T> parser) {
    Key<T> key = new Key<>(name, parser);
    DECLARED.add(key);
    return key;
  }

  private static Map<Setting<?>, Key<?>> defaults() {
    Map<Setting<?>, Key<?>> keys = new LinkedHashMap<>();
    Setting.ALL.forEach(
        setting -> keys.put(setting, key("defaults." + setting.name(), setting.parser())));
    return keys;
  }

  private static List<Framework> kinds(String text) {
    if (text.equalsIgnoreCase("all")) {
      return Frameworks.ALL;
    }
    List<String> known = Frameworks.ALL.stream().map(framework -> framework.kind().name()).toList();
    Set<String> chosen =
        Arrays.stream(text.split(",", -1))
            .map(kind -> Words.choose(kind.strip(), known))
            .collect(toSet());
    return Frameworks.ALL.stream()
        .filter(framework -> chosen.contains(framework.kind().name()))
        .toList();
  }

  private static double share(String text) {
    double share = text.matches("\\d?\\.?\\d{1,9}") ? Double.parseDouble(text) : 0;
    if (share <= 0 || share > 1) {
      throw new IllegalArgumentException("write a share above 0 and up to 1, such as 0.97");
    }
    return share;
  }

  private static String image(String text) {
    return matching("[-\\w.:/@]+", "name an image, such as alpine:3.23").apply(text);
  }
}
