package io.coxswain.cli.config;

import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Translates Kubeflow Training Operator's flags into Coxswain's, so that a Deployment can keep its
 * arguments.
 *
 * <p>Those flags follow Go's rules. A flag has one dash or two, and its value follows a space or
 * {@code =}. A boolean's value can only follow {@code =}. All the work is done in the constructor.
 */
public final class KubeflowFlags {
  /**
   * The environment variables that Kubeflow's operator reads. {@code COXSWAIN_} variables override
   * them.
   */
  static final Map<String, ConfigKey<?>> VARIABLES =
      Map.of(
          "CUSTOM_CLUSTER_DOMAIN",
          ConfigKeys.CLUSTER_DOMAIN,
          "KUBEFLOW_NAMESPACE",
          ConfigKeys.NAMESPACE);

  private static final Pattern FLAG =
      Pattern.compile("--?(?<name>[a-z][-a-z]*)(=(?<value>.*))?", Pattern.DOTALL);
  private static final Pattern ADDRESS =
      Pattern.compile("(?<host>[^:\\[\\]]*|\\[.+]):(?<port>\\d{1,5})");

  private static final String METRICS = "metrics-bind-address";
  private static final String PROBES = "health-probe-bind-address";
  private static final Set<String> BOOLEANS = Set.of("leader-elect", "zap-devel");
  private static final Set<String> RENAMED =
      Set.of(METRICS, PROBES, "enable-scheme", "zap-log-level", "zap-encoder");
  private static final Set<String> SAME_NAME =
      Set.of(
          "kubeconfig",
          "namespace",
          "gang-scheduler-name",
          "pytorch-init-container-image",
          "pytorch-init-container-max-tries",
          "pytorch-init-container-template-file");

  /** The flags that have no effect in Coxswain, each with the reason that the warning gives. */
  private static final Map<String, String> IGNORED = new HashMap<>();

  static {
    ignore("replicas always share the jobs through Leases", "leader-elect", "leader-election-id");
    ignore("every job has a reconciler of its own", "controller-threads");
    ignore("writes-in-flight bounds the requests", "kube-api-qps", "kube-api-burst");
    ignore("an MPIJob of v2beta1 uses SSH and not kubectl", "mpi-kubectl-delivery-image");
    ignore(
        "there is no webhook",
        "webhook-server-port",
        "webhook-service-name",
        "webhook-secret-name");
    ignore(
        "log.format and log.level shape the log",
        "zap-devel",
        "zap-stacktrace-level",
        "zap-time-encoding");
  }

  private final List<String> kept = new ArrayList<>();
  private final List<String> translated = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<String> schemes = new ArrayList<>();
  private final Map<String, String> addresses = new HashMap<>();

  /** Throws {@link IllegalArgumentException} if one of Kubeflow's flags has no usable value. */
  public KubeflowFlags(List<String> arguments) {
    Iterator<String> rest = arguments.iterator();
    while (rest.hasNext()) {
      String argument = rest.next();
      Matcher flag = FLAG.matcher(argument);
      String name = flag.matches() ? flag.group("name") : "";
      if (SAME_NAME.contains(name) || RENAMED.contains(name) || IGNORED.containsKey(name)) {
        translate(name, valueOf(flag, rest));
      } else {
        kept.add(argument);
      }
    }
    chooseKinds();
    chooseAddress();
  }

  /**
   * Returns the translated arguments. Coxswain's own flags come last, so they override Kubeflow's.
   */
  public List<String> arguments() {
    return Stream.concat(translated.stream(), kept.stream()).toList();
  }

  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  private static void ignore(String reason, String... names) {
    Arrays.stream(names).forEach(name -> IGNORED.put(name, reason));
  }

  private static String valueOf(Matcher flag, Iterator<String> rest) {
    if (flag.group("value") != null) {
      return flag.group("value");
    }
    if (BOOLEANS.contains(flag.group("name"))) {
      return "true";
    }
    String next = rest.hasNext() ? rest.next() : null;
    if (next == null || FLAG.matcher(next).matches()) {
      throw new IllegalArgumentException("--" + flag.group("name") + " needs a value");
    }
    return next;
  }

  private void translate(String name, String value) {
    switch (name) {
      case METRICS, PROBES -> addresses.put(name, value);
      case "enable-scheme" -> schemes.add(value);
      case "zap-log-level" -> set(ConfigKeys.LOG_LEVEL, levelOf(value));
      case "zap-encoder" ->
          set(ConfigKeys.LOG_FORMAT, value.equalsIgnoreCase("console") ? "text" : value);
      default -> {
        if (SAME_NAME.contains(name)) {
          kept.add("--" + name + "=" + value);
        } else {
          warnings.add("--" + name + " has no effect: " + IGNORED.get(name));
        }
      }
    }
  }

  /** Translates a zap log level, in which any number above 0 is a debug verbosity. */
  private static String levelOf(String zap) {
    if (zap.matches("[1-9]\\d*")) {
      return "debug";
    }
    return zap.equalsIgnoreCase("panic") ? "error" : zap;
  }

  private void chooseKinds() {
    if (schemes.removeIf("MPIJob"::equalsIgnoreCase)) {
      if (schemes.isEmpty()) {
        throw new IllegalArgumentException(
            "--enable-scheme names only MPIJob, whose v1 is not supported; for v2beta1, set kinds");
      }
      warnings.add(
          "--enable-scheme=MPIJob has no effect: it means v1, and Coxswain serves v2beta1 where its"
              + " own CRD is installed");
    }
    if (!schemes.isEmpty()) {
      set(ConfigKeys.KINDS, String.join(",", schemes));
    }
  }

  /**
   * Picks one address, because one server serves both metrics and probes. The probes' address wins,
   * because a pod that fails its probes is killed.
   */
  private void chooseAddress() {
    addresses.values().removeIf(address -> address.isEmpty() || address.equals("0"));
    for (String name : List.of(METRICS, PROBES)) {
      Optional.ofNullable(addresses.get(name)).ifPresent(address -> listenOn(name, address));
    }
    if (Set.copyOf(addresses.values()).size() > 1) {
      warnings.add(
          "--%s has no effect: /metrics is served beside the probes, on %s"
              .formatted(METRICS, addresses.get(PROBES)));
    }
  }

  private void listenOn(String flag, String address) {
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "--%s: %s is not an address such as :8080".formatted(flag, MessageText.quote(address)));
    }
    String host = parts.group("host").replaceAll("[\\[\\]]", "");
    set(ConfigKeys.HTTP_HOST, host.isEmpty() ? "0.0.0.0" : host);
    set(ConfigKeys.HTTP_PORT, parts.group("port"));
  }

  private void set(ConfigKey<?> key, String value) {
    translated.removeIf(earlier -> earlier.startsWith(key.flag() + "="));
    translated.add(key.flag() + "=" + value);
  }
}
