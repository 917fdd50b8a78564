package io.coxswain.cli.config;

import static java.util.Objects.requireNonNull;

import io.coxswain.cli.config.ConfigFile.Entry;
import io.coxswain.framework.JobDefaults;
import io.coxswain.framework.kubeflow.PyTorchFramework;
import io.coxswain.framework.trainingjob.TrainingJobFramework;
import io.coxswain.history.HistoryOptions;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import io.coxswain.operator.OperatorOptions;
import io.coxswain.operator.gc.CollectedKind;
import io.coxswain.sharding.LeaseRequests;
import io.coxswain.text.Choices;
import io.coxswain.text.MessageText;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Holds a validated value for every configuration key, and is immutable. A flag overrides a
 * variable, which overrides the file, which overrides the default.
 */
public final class Configuration {
  static final String FILE_VARIABLE = ConfigKey.VARIABLE_PREFIX + "CONFIG";

  private static final Map<String, Entry> BUNDLED = ConfigFile.bundled();
  private static final Pattern NAMESPACE_KEY = Pattern.compile("namespaces\\.([^.]+)\\.(.+)");

  /**
   * Matches {@code COXSWAIN_} variables that are not configuration. Kubernetes sets them for each
   * Service whose name starts with {@code coxswain}, and the operator sets one in a gang's pods.
   * The commands read {@code COXSWAIN_SERVER}.
   */
  private static final Pattern INJECTED_VARIABLE =
      Pattern.compile(
          ".*_SERVICE_(HOST|PORT.*)=.*|.*_PORT_\\d+_(TCP|UDP|SCTP).*|.*_PORT=(tcp|udp|sctp)://.*|COXSWAIN_(ATTEMPT|SERVER)=.*");

  private final Map<String, Entry> entries;
  private final Map<String, Object> values = new HashMap<>();
  private final JobDefaults defaults;
  private final List<CollectedKind> collectedKinds;
  private final boolean temporaryCluster;

  private Configuration(Map<String, Entry> entries, boolean temporaryCluster) {
    this.entries = entries;
    this.temporaryCluster = temporaryCluster;
    ConfigKeys.ALL.forEach(key -> values.put(key.name(), parse(key.name(), key.parser())));
    this.collectedKinds = GcKindsConfig.read(entries);
    Settings settings = clusterSettings();
    RetentionPolicy retention =
        new RetentionPolicy(
            get(ConfigKeys.CLEAN_POD_POLICY),
            get(ConfigKeys.TTL_AFTER_SUCCESS),
            get(ConfigKeys.TTL_AFTER_FAILURE),
            get(ConfigKeys.MAX_TTL),
            get(ConfigKeys.MAX_FINISHED).orElse(Integer.MAX_VALUE));
    this.defaults =
        new JobDefaults(
            settings,
            namespaceSettings(settings),
            retention,
            get(ConfigKeys.CLUSTER_DOMAIN),
            get(ConfigKeys.GANG_SCHEDULER),
            new PyTorchFramework.InitContainer(
                get(ConfigKeys.INIT_IMAGE),
                get(ConfigKeys.INIT_MAX_TRIES),
                get(ConfigKeys.INIT_TEMPLATE)),
            new TrainingJobFramework.Images(
                get(ConfigKeys.PADDLE_IMAGE),
                get(ConfigKeys.ETCD_IMAGE),
                get(ConfigKeys.PADDLE_PULL_POLICY).orElse("")));
  }

  /**
   * Merges the sources and validates the result.
   *
   * @throws IllegalArgumentException with a message that says what is wrong and where it was set
   */
  public static Configuration of(
      @Nullable Path file, Map<String, String> variables, Map<ConfigKey<?>, String> flags) {
    Map<String, Entry> entries = new LinkedHashMap<>(BUNDLED);
    if (file != null) {
      entries.putAll(ConfigFile.read(file));
    }
    entries.putAll(fromVariables(variables));
    flags.forEach((key, text) -> entries.put(key.name(), new Entry(text, key.flag(), "")));
    return new Configuration(entries, false);
  }

  /** Returns the defaults, overridden by these entries. */
  static Configuration of(Map<String, Entry> overrides) {
    Map<String, Entry> entries = new LinkedHashMap<>(BUNDLED);
    entries.putAll(overrides);
    return new Configuration(entries, false);
  }

  /** Returns a key's default and description from the bundled file. */
  static Entry defaultOf(ConfigKey<?> key) {
    return requireNonNull(BUNDLED.get(key.name()), key.name());
  }

  @SuppressWarnings("unchecked") // Each value was produced by its own key's parser.
  public <T> T get(ConfigKey<T> key) {
    return (T) requireNonNull(values.get(key.name()));
  }

  /** Returns a copy in which a key has another default. A value that the user set still wins. */
  public Configuration withDefault(ConfigKey<?> key, String text) {
    Map<String, Entry> changed = new LinkedHashMap<>(entries);
    changed.replace(key.name(), defaultOf(key), new Entry(text, key.flag(), ""));
    return new Configuration(changed, temporaryCluster);
  }

  /** Returns a copy for a cluster that ends with this process. */
  public Configuration forTemporaryCluster() {
    return new Configuration(entries, true);
  }

  public JobDefaults defaults() {
    return defaults;
  }

  public OperatorOptions operator() {
    return new OperatorOptions(
        get(ConfigKeys.NAMESPACE),
        get(ConfigKeys.NAMESPACE_SELECTOR),
        LeaseRequests.of(get(ConfigKeys.LEASE_NAMESPACE), get(ConfigKeys.NAMESPACE)),
        get(ConfigKeys.KINDS),
        defaults,
        collectedKinds,
        get(ConfigKeys.WRITES_IN_FLIGHT),
        get(ConfigKeys.MAX_LOAD),
        get(ConfigKeys.HISTORY_URL)
            .map(
                url ->
                    new HistoryOptions(
                        url,
                        get(ConfigKeys.HISTORY_MAX_AGE),
                        get(ConfigKeys.HISTORY_MAX_SIZE).orElse(Long.MAX_VALUE),
                        get(ConfigKeys.HISTORY_GC_WAIT),
                        temporaryCluster)));
  }

  static Map<String, Entry> fromVariables(Map<String, String> variables) {
    Map<String, ConfigKey<?>> keys = new HashMap<>();
    ConfigKeys.ALL.forEach(key -> keys.put(key.variable(), key));
    Map<String, Entry> entries = new HashMap<>();
    KubeflowFlags.VARIABLES.forEach(
        (name, key) -> {
          String text = variables.getOrDefault(name, "");
          if (!text.isEmpty()) {
            entries.put(key.name(), new Entry(text, name, ""));
          }
        });
    variables.forEach(
        (name, text) -> {
          if (name.startsWith(ConfigKey.VARIABLE_PREFIX)
              && !name.equals(FILE_VARIABLE)
              && !INJECTED_VARIABLE.matcher(name + "=" + text).matches()) {
            ConfigKey<?> key = keys.get(name);
            if (key == null) {
              throw unknownKey("the environment", name, keys.keySet());
            }
            entries.put(key.name(), new Entry(text, name, ""));
          }
        });
    return entries;
  }

  private Settings clusterSettings() {
    Settings settings = Settings.BUILT_IN;
    for (Map.Entry<Setting<?>, ConfigKey<?>> each : ConfigKeys.DEFAULTS.entrySet()) {
      Entry entry = requireNonNull(entries.get(each.getValue().name()));
      if (!entry.text().equals(each.getKey().builtIn())) {
        settings = settings.with(each.getKey(), entry.text(), Settings.Origin.CLUSTER);
      }
    }
    return settings;
  }

  /**
   * Reads the {@code namespaces.NAME.SETTING} keys, and refuses any other key that is not declared.
   */
  private Map<String, Settings> namespaceSettings(Settings cluster) {
    Map<String, Settings> namespaces = new HashMap<>();
    entries.forEach(
        (name, entry) -> {
          if (BUNDLED.containsKey(name) || GcKindsConfig.holds(name)) {
            return;
          }
          Matcher parts = NAMESPACE_KEY.matcher(name);
          if (!parts.matches()) {
            throw unknownKey(entry.source(), name, BUNDLED.keySet());
          }
          if (!parts.group(1).matches(ConfigKeys.DNS_LABEL)) {
            throw new IllegalArgumentException(
                "%s: %s is not the name of a namespace; write lower-case letters, digits and hyphens"
                    .formatted(entry.source(), MessageText.quote(parts.group(1))));
          }
          Setting<?> setting =
              Setting.named(parts.group(2))
                  .orElseThrow(() -> unknownSetting(entry.source(), parts.group(2)));
          Settings before = namespaces.getOrDefault(parts.group(1), cluster);
          namespaces.put(
              parts.group(1),
              parse(name, text -> before.with(setting, text, Settings.Origin.NAMESPACE)));
        });
    return Map.copyOf(namespaces);
  }

  private <T> T parse(String name, Function<String, T> parser) {
    return requireNonNull(entries.get(name), name).parse(name, parser);
  }

  private static IllegalArgumentException unknownKey(
      String source, String name, Collection<String> known) {
    List<String> inside = known.stream().filter(key -> key.startsWith(name + ".")).toList();
    String hint =
        inside.isEmpty()
            ? suggestion(name, known).orElse("coxswain run --help lists them")
            : "it holds " + String.join(", ", inside);
    return new IllegalArgumentException(
        "%s: %s is not a configuration key; %s".formatted(source, MessageText.quote(name), hint));
  }

  private static IllegalArgumentException unknownSetting(String source, String name) {
    String hint = suggestion(name, Setting.names()).orElse("use " + Choices.anyOf(Setting.names()));
    return new IllegalArgumentException(
        "%s: %s is not a setting that a namespace can have; %s"
            .formatted(source, MessageText.quote(name), hint));
  }

  private static Optional<String> suggestion(String typed, Collection<String> known) {
    return Choices.closest(typed, known).map(name -> "did you mean " + name + "?");
  }
}
