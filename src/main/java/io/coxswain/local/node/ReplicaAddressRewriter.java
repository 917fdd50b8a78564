package io.coxswain.local.node;

import static io.coxswain.local.host.PortAllocator.LOOPBACK;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Labels;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Rewrites the addresses of a job's replicas to loopback ports, in the variables and the command of
 * one container. Only the node's thread uses it.
 *
 * <p>A replica is recognized by the form of its name, {@code <job>-<role>-<index>}, because its pod
 * may not exist yet. An address may be written as {@code host:port}, as {@code $(VARIABLE):port},
 * or in a pair of variables such as {@code MASTER_ADDR} and {@code MASTER_PORT}. No rule is
 * specific to a framework.
 */
final class ReplicaAddressRewriter {
  private static final String PORT = "(\\d{1,5})(?!\\w)";
  private static final Pattern HOST_VARIABLE =
      Pattern.compile("(.+)_(?:ADDRS?|ADDRESS|HOSTS?|URI)$");
  private static final Pattern REFERENCE_AND_PORT = Pattern.compile("\\$\\(([^)]+)\\):" + PORT);

  private final String namespace;
  private final String podName;
  private final ReplicaPorts ports;
  private final Pattern host;
  private final Pattern hostAndPort;
  private final Map<String, String> replicaByHostVariable = new HashMap<>();
  private final Map<String, String> replicaByPortVariable = new HashMap<>();

  ReplicaAddressRewriter(Pod pod, List<EnvVariable> variables, ReplicaPorts ports) {
    this.namespace = pod.getMetadata().getNamespace();
    this.podName = pod.getMetadata().getName();
    this.ports = ports;
    String job = Pattern.quote(jobOf(pod));
    this.host =
        Pattern.compile(
            "(%1$s-[a-z][a-z0-9-]*-\\d+)(?:\\.%3$s)?(?:\\.%2$s(?:\\.svc(?:\\.[\\w.-]*)?)?)?"
                .formatted(
                    job,
                    Pattern.quote(namespace),
                    Pattern.quote(requireNonNullElse(pod.getSpec().getSubdomain(), jobOf(pod)))));
    this.hostAndPort = Pattern.compile("(?<![\\w.-])" + host.pattern() + ":" + PORT);
    for (EnvVariable variable : variables) {
      if (variable.origin() == EnvVariable.Origin.OWN_HOST) {
        replicaByHostVariable.put(variable.name(), podName);
      }
      firstReplicaIn(variable)
          .ifPresent(
              replica -> {
                replicaByHostVariable.put(variable.name(), replica);
                replicaByPortVariable.put(
                    HOST_VARIABLE.matcher(variable.name()).replaceFirst("$1_PORT"), replica);
              });
    }
  }

  EnvVariable localize(EnvVariable variable) {
    String value = variable.value();
    if (firstReplicaIn(variable).isPresent()) {
      return variable.withValue(host.matcher(value).replaceAll(LOOPBACK));
    }
    String replica = replicaByPortVariable.get(variable.name());
    if (replica != null && value.matches(PORT)) {
      return variable.withValue(Integer.toString(localPort(replica, value)));
    }
    return variable.withValue(localize(value));
  }

  /** Rewrites text in which variables have not been expanded yet. */
  String localize(String text) {
    String direct =
        hostAndPort.matcher(text).replaceAll(match -> localAddress(match.group(1), match.group(2)));
    return REFERENCE_AND_PORT.matcher(direct).replaceAll(this::localizeReference);
  }

  private String localizeReference(MatchResult match) {
    String replica = replicaByHostVariable.get(match.group(1));
    return replica == null
        ? Matcher.quoteReplacement(match.group())
        : localAddress(replica, match.group(2));
  }

  /**
   * The first replica that a variable lists, if the variable is named like a host and holds only
   * replicas' names, without ports.
   */
  private Optional<String> firstReplicaIn(EnvVariable variable) {
    if (!HOST_VARIABLE.matcher(variable.name()).matches()) {
      return Optional.empty();
    }
    List<Matcher> hosts = Stream.of(variable.value().split(",", -1)).map(host::matcher).toList();
    return hosts.stream().allMatch(Matcher::matches)
        ? Optional.of(hosts.get(0).group(1))
        : Optional.empty();
  }

  private String localAddress(String replica, String port) {
    return LOOPBACK + ":" + localPort(replica, port);
  }

  private int localPort(String replica, String port) {
    return ports.localPortFor(namespace, podName, replica, Integer.parseInt(port));
  }

  private static String jobOf(Pod pod) {
    return Optional.ofNullable(pod.getMetadata().getLabels().get(Labels.JOB))
        .or(
            () ->
                pod.getMetadata().getOwnerReferences().stream()
                    .map(OwnerReference::getName)
                    .findFirst())
        .orElse(pod.getMetadata().getName());
  }
}
