package io.coxswain.cli.config;

import static io.coxswain.cli.config.ConfigKey.matching;
import static io.coxswain.cli.config.ConfigKey.number;
import static io.coxswain.cli.config.ConfigKey.oneOf;
import static io.coxswain.cli.config.ConfigKey.optional;

import io.coxswain.history.HistoryUrl;
import io.coxswain.model.CleanPodPolicy;
import io.coxswain.model.settings.Setting;
import io.coxswain.operator.KindSelection;
import io.coxswain.text.Choices;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import io.coxswain.text.LabelSelector;
import io.coxswain.text.Quantities;
import io.coxswain.tls.TlsSecret;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Declares every configuration key, in the order of {@code conf/coxswain.yaml}. */
public final class ConfigKeys {
  static final String DNS_LABEL = "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?";

  static final String DNS_NAME = DNS_LABEL + "(\\." + DNS_LABEL + "){0,20}";
  private static final List<ConfigKey<?>> DECLARED = new ArrayList<>();

  public static final ConfigKey<String> NAMESPACE =
      key("namespace", matching("|" + DNS_LABEL, "name one namespace, or leave it empty"));
  static final ConfigKey<String> NAMESPACE_SELECTOR =
      key("namespace-selector", ConfigKeys::selector);
  static final ConfigKey<String> LEASE_NAMESPACE =
      key("lease-namespace", matching("|" + DNS_LABEL, "name one namespace, or leave it empty"));
  public static final ConfigKey<KindSelection> KINDS = key("kinds", KindSelection::parse);
  static final ConfigKey<String> CLUSTER_DOMAIN =
      key("cluster-domain", matching("|" + DNS_NAME, "write a domain such as cluster.local"));
  static final ConfigKey<String> GANG_SCHEDULER =
      key(
          "gang-scheduler-name",
          matching("|(?i:volcano)|" + DNS_NAME, "write volcano, or the name of a scheduler"));
  static final ConfigKey<Integer> WRITES_IN_FLIGHT = key("writes-in-flight", number(1, 1_000));
  public static final ConfigKey<Duration> SHUTDOWN_TIMEOUT =
      key("shutdown-timeout", Durations::parse);

  static final ConfigKey<String> HTTP_HOST =
      key("http.host", matching("[-\\w.:%]+", "write an address such as 127.0.0.1 or 0.0.0.0"));
  public static final ConfigKey<Optional<Integer>> HTTP_PORT =
      key("http.port", optional("off", number(0, 65_535)));
  static final ConfigKey<String> HTTP_AUTH = key("http.auth", oneOf(List.of("auto", "token")));
  static final ConfigKey<Boolean> HTTP_BEHIND_PROXY =
      key("http.behind-proxy", text -> Choices.choose(text, List.of(true, false)));
  public static final ConfigKey<Optional<Integer>> HTTP_TLS_PORT =
      key("http.tls-port", optional("off", number(0, 65_535)));
  static final ConfigKey<Optional<Path>> HTTP_TLS_DIR = key("http.tls-dir", BusConfig::directory);
  static final ConfigKey<Optional<TlsSecret>> HTTP_TLS_SECRET =
      key("http.tls-secret", BusConfig::secret);
  static final ConfigKey<List<String>> HTTP_TLS_NAMES = key("http.tls-names", HttpConfig::names);

  static final ConfigKey<Boolean> CLUSTER =
      key("cluster", text -> Choices.choose(text, List.of(true, false)));
  static final ConfigKey<String> BUS_NAME =
      key("bus.name", matching("[-\\w.]{1,63}", "use letters, digits, dots and hyphens"));
  static final ConfigKey<String> BUS_HOST = key("bus.host", BusConfig::host);
  static final ConfigKey<Integer> BUS_PORT = key("bus.port", number(0, 65_535));
  static final ConfigKey<Integer> BUS_MEMBERSHIP_PORT =
      key("bus.membership-port", number(1, 65_535));
  static final ConfigKey<List<String>> BUS_MEMBERS = key("bus.members", BusConfig::members);
  static final ConfigKey<Optional<Path>> BUS_TLS_DIR = key("bus.tls-dir", BusConfig::directory);
  static final ConfigKey<Optional<TlsSecret>> BUS_TLS_SECRET =
      key("bus.tls-secret", BusConfig::secret);

  static final ConfigKey<String> BRIDGE_HOST = key("bridge.host", BusConfig::host);
  static final ConfigKey<Optional<Integer>> BRIDGE_PORT =
      key("bridge.port", optional("off", number(0, 65_535)));
  static final ConfigKey<Optional<Path>> BRIDGE_TLS_DIR =
      key("bridge.tls-dir", BusConfig::directory);

  public static final ConfigKey<Optional<HistoryUrl>> HISTORY_URL =
      key("history.url", HistoryUrl::parse);
  static final ConfigKey<Duration> HISTORY_MAX_AGE = key("history.max-age", Durations::parse);
  static final ConfigKey<Optional<Long>> HISTORY_MAX_SIZE =
      key("history.max-size", optional("unlimited", ConfigKeys::bytes));
  static final ConfigKey<Duration> HISTORY_GC_WAIT = key("history.gc-wait", Durations::parse);

  public static final ConfigKey<String> LOG_FORMAT =
      key("log.format", oneOf(List.of("text", "json")));
  public static final ConfigKey<String> LOG_LEVEL =
      key("log.level", oneOf(List.of("error", "warn", "info", "debug")));

  static final Map<Setting<?>, ConfigKey<?>> DEFAULTS = defaults();

  static final ConfigKey<CleanPodPolicy> CLEAN_POD_POLICY =
      key("gc.clean-pod-policy", oneOf(List.of(CleanPodPolicy.values())));
  static final ConfigKey<Duration> TTL_AFTER_SUCCESS =
      key("gc.ttl-after-success", Durations::parse);
  static final ConfigKey<Duration> TTL_AFTER_FAILURE =
      key("gc.ttl-after-failure", Durations::parse);
  static final ConfigKey<Duration> MAX_TTL = key("gc.max-ttl", Durations::parse);
  static final ConfigKey<Optional<Integer>> MAX_FINISHED =
      key("gc.max-finished-per-namespace", optional("unlimited", number(0, 1_000_000)));

  static final ConfigKey<String> INIT_IMAGE =
      key("pytorch.init-container-image", ConfigKeys::image);
  static final ConfigKey<Integer> INIT_MAX_TRIES =
      key("pytorch.init-container-max-tries", number(1, 1_000_000));
  static final ConfigKey<String> INIT_TEMPLATE =
      key("pytorch.init-container-template-file", InitContainerFile::read);

  static final ConfigKey<String> PADDLE_IMAGE = key("trainingjob.image", ConfigKeys::image);
  static final ConfigKey<String> ETCD_IMAGE = key("trainingjob.etcd-image", ConfigKeys::image);
  static final ConfigKey<Optional<String>> PADDLE_PULL_POLICY =
      key(
          "trainingjob.image-pull-policy",
          optional("default", oneOf(List.of("Always", "IfNotPresent", "Never"))));
  static final ConfigKey<Double> MAX_LOAD = key("trainingjob.max-load", ConfigKeys::fraction);

  public static final List<ConfigKey<?>> ALL = List.copyOf(DECLARED);

  private ConfigKeys() {}

  private static <T> ConfigKey<T> key(String name, Function<String, T> parser) {
    ConfigKey<T> key = new ConfigKey<>(name, parser);
    DECLARED.add(key);
    return key;
  }

  private static Map<Setting<?>, ConfigKey<?>> defaults() {
    Map<Setting<?>, ConfigKey<?>> keys = new LinkedHashMap<>();
    Setting.ALL.forEach(
        setting -> keys.put(setting, key("defaults." + setting.name(), setting.parser())));
    return keys;
  }

  private static double fraction(String text) {
    double value = text.matches("\\d?\\.?\\d{1,9}") ? Double.parseDouble(text) : 0;
    if (value <= 0 || value > 1) {
      throw new IllegalArgumentException("write a share above 0 and up to 1, such as 0.97");
    }
    return value;
  }

  /** A size below a megabyte is surely a slip, such as 4 or 4m for 4Gi, and would prune all. */
  private static long bytes(String text) {
    BigDecimal bytes = Quantities.parse(Json.MAPPER.stringNode(text));
    if (bytes.compareTo(BigDecimal.valueOf(1_000_000)) < 0) {
      throw new IllegalArgumentException("write a size of 1M or more, such as 500Mi or 4Gi");
    }
    return bytes.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
  }

  static String selector(String text) {
    LabelSelector.parse(text);
    return text;
  }

  private static String image(String text) {
    return matching("[-\\w.:/@]+", "name an image, such as alpine:3.23").apply(text);
  }
}
