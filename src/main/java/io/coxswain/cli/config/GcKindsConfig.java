package io.coxswain.cli.config;

import static java.util.stream.Collectors.joining;

import io.coxswain.cli.config.ConfigFile.Entry;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.model.ResourceKind;
import io.coxswain.operator.gc.CollectedKind;
import io.coxswain.text.Choices;
import io.coxswain.text.MessageText;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the {@code gc.kinds.NAME.KEY} keys, which only the file can set. */
final class GcKindsConfig {
  private static final String PREFIX = "gc.kinds";
  private static final Pattern KEY = Pattern.compile("gc\\.kinds\\.([-\\w.]+)\\.([^.]+)");
  private static final String FIELD = "[A-Za-z_][-\\w]*(\\.[A-Za-z_][-\\w]*)*";

  private static final List<String> KEYS =
      List.of(
          "api-version",
          "resource",
          "selector",
          "dry-run",
          "outcome-field",
          "succeeded",
          "failed",
          "end-time-field",
          "success-ttl-fields",
          "failure-ttl-fields");

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "dry-run", "false",
          "end-time-field", "",
          "success-ttl-fields", "spec.ttlSecondsAfterFinished",
          "failure-ttl-fields", "spec.ttlSecondsAfterFinished");

  /** The further defaults of well-known resources. A batch Job that fails has no completionTime. */
  private static final Map<String, Map<String, String>> KNOWN =
      Map.of(
          "jobs.batch",
          Map.of(
              "outcome-field", "status.conditions",
              "succeeded", "Complete",
              "failed", "Failed",
              "end-time-field", "status.completionTime"),
          "workflows.argoproj.io",
          Map.of(
              "outcome-field", "status.phase",
              "succeeded", "Succeeded",
              "failed", "Failed,Error",
              "end-time-field", "status.finishedAt",
              "success-ttl-fields", argoTtlFields("secondsAfterSuccess"),
              "failure-ttl-fields", argoTtlFields("secondsAfterFailure")));

  private final String name;
  private final Map<String, Entry> entries;
  private final Map<String, String> defaults = new HashMap<>(DEFAULTS);

  private GcKindsConfig(String name, Map<String, Entry> entries) {
    this.name = name;
    this.entries = entries;
  }

  static boolean holds(String key) {
    return key.equals(PREFIX) || key.startsWith(PREFIX + ".");
  }

  /**
   * Between braces, YAML reads {@code dry-run:true}, and whatever follows a comma in a selector, as
   * a key with no value. Ignoring such a key would delete objects that were meant to stay.
   */
  static boolean needsValue(String key) {
    return key.matches("gc\\.kinds\\.[^.]+\\..+");
  }

  /** Throws {@link IllegalArgumentException} with a message for the user. */
  static List<CollectedKind> read(Map<String, Entry> configuration) {
    Map<String, Map<String, Entry>> byName = new LinkedHashMap<>();
    configuration.forEach(
        (key, entry) -> {
          if (!holds(key)) {
            return;
          }
          Matcher parts = KEY.matcher(key);
          if (!parts.matches() || !KEYS.contains(parts.group(2))) {
            throw unknownKey(key, entry);
          }
          byName
              .computeIfAbsent(parts.group(1), unused -> new LinkedHashMap<>())
              .put(parts.group(2), entry);
        });
    return byName.entrySet().stream()
        .map(each -> new GcKindsConfig(each.getKey(), each.getValue()).kind())
        .toList();
  }

  private CollectedKind kind() {
    ResourceKind resource = resource();
    defaults.putAll(KNOWN.getOrDefault(resource.resource(), Map.of()));
    CollectedKind kind =
        new CollectedKind(
            name,
            resource,
            get("selector", ConfigKeys::selector),
            get("outcome-field", GcKindsConfig::field),
            get("end-time-field", text -> text.isEmpty() ? text : field(text)),
            new CollectedKind.Outcome(
                get("succeeded", GcKindsConfig::words),
                get("success-ttl-fields", GcKindsConfig::fields)),
            new CollectedKind.Outcome(
                get("failed", GcKindsConfig::words),
                get("failure-ttl-fields", GcKindsConfig::fields)),
            get("dry-run", ConfigKey.oneOf(List.of(true, false))));
    if (!Collections.disjoint(kind.success().words(), kind.failure().words())) {
      throw error("has one word in both succeeded and failed; keep it in one");
    }
    return kind;
  }

  private ResourceKind resource() {
    String apiVersion =
        get(
            "api-version",
            ConfigKey.matching(
                "(" + ConfigKeys.DNS_NAME + "/)?v[0-9][a-z0-9]*",
                "write a group and a version, such as batch/v1"));
    String plural =
        get(
            "resource",
            ConfigKey.matching(
                ConfigKeys.DNS_LABEL, "write the plural in lower case, such as jobs"));
    int slash = apiVersion.indexOf('/');
    ResourceKind resource =
        new ResourceKind(
            apiVersion.substring(0, Math.max(slash, 0)),
            apiVersion.substring(slash + 1),
            plural,
            plural);
    if (FrameworkRegistry.ALL.stream()
        .anyMatch(own -> !own.isOptional() && own.kind().resource().equals(resource.resource()))) {
      throw error("names a kind that Coxswain runs, to which the gc keys apply already; remove it");
    }
    return resource;
  }

  private <T> T get(String key, Function<String, T> parser) {
    Entry entry = entries.get(key);
    if (entry != null) {
      return entry.parse(PREFIX + "." + name + "." + key, parser);
    }
    String text = defaults.get(key);
    if (text == null) {
      throw error(
          "needs the key "
              + key
              + (key.equals("selector") ? "; write \"\" to select every object" : ""));
    }
    return parser.apply(text);
  }

  private IllegalArgumentException error(String problem) {
    String source = entries.values().iterator().next().source();
    return new IllegalArgumentException("%s: %s.%s %s".formatted(source, PREFIX, name, problem));
  }

  private static IllegalArgumentException unknownKey(String key, Entry entry) {
    String hint =
        Choices.closest(key.substring(key.lastIndexOf('.') + 1), KEYS)
            .filter(unused -> KEY.matcher(key).matches())
            .map(closest -> "did you mean " + closest + "?")
            .orElse("each name under gc.kinds holds " + String.join(", ", KEYS));
    return new IllegalArgumentException(
        "%s: %s is not a configuration key; %s"
            .formatted(entry.source(), MessageText.quote(key), hint));
  }

  private static String field(String text) {
    return ConfigKey.matching(FIELD, "write a dotted path, such as status.phase").apply(text);
  }

  private static List<String> fields(String text) {
    return text.isEmpty() ? List.of() : split(text).map(GcKindsConfig::field).toList();
  }

  private static List<String> words(String text) {
    return split(text)
        .map(ConfigKey.matching("[-\\w./]+", "write one or more words, such as Failed,Error"))
        .toList();
  }

  private static Stream<String> split(String text) {
    return Arrays.stream(text.split(",", -1)).map(String::strip);
  }

  /** A Workflow that was made from a template has the template's TTL in its status. */
  private static String argoTtlFields(String ofOutcome) {
    return Stream.of("spec", "status.storedWorkflowTemplateSpec")
        .flatMap(
            spec ->
                Stream.of(ofOutcome, "secondsAfterCompletion")
                    .map(field -> spec + ".ttlStrategy." + field))
        .collect(joining(","));
  }
}
