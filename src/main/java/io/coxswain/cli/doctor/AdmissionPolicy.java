package io.coxswain.cli.doctor;

import static java.util.stream.Collectors.joining;

import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A ValidatingAdmissionPolicy and its binding, which have the same name in Coxswain's manifests.
 */
record AdmissionPolicy(JsonNode policy, JsonNode binding) {
  private static final String GROUP = "admissionregistration.k8s.io";
  private static final ResourceKind POLICY =
      new ResourceKind(GROUP, "v1", "ValidatingAdmissionPolicy", "validatingadmissionpolicies");
  private static final ResourceKind BINDING =
      new ResourceKind(
          GROUP, "v1", "ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings");

  static AdmissionPolicy read(ClusterReader cluster, String name) {
    return new AdmissionPolicy(cluster.get(POLICY, "", name), cluster.get(BINDING, "", name));
  }

  /** Returns whether a match condition names this user. */
  boolean names(String user) {
    return policy
        .at("/spec/matchConditions")
        .valueStream()
        .anyMatch(condition -> Json.text(condition, "expression").contains("'" + user + "'"));
  }

  /** Returns the namespaces in which the policy denies requests. */
  List<String> enforcedIn(ClusterReader cluster) {
    boolean denies =
        binding
            .at("/spec/validationActions")
            .valueStream()
            .anyMatch(action -> action.asString("").equals("Deny"));
    return policy.isObject() && denies ? cluster.namespaces(namespaceSelector()) : List.of();
  }

  private String namespaceSelector() {
    JsonNode selector = binding.at("/spec/matchResources/namespaceSelector");
    return Stream.concat(
            selector.path("matchLabels").properties().stream()
                .map(label -> label.getKey() + "=" + label.getValue().asString("")),
            selector.path("matchExpressions").valueStream().map(AdmissionPolicy::requirement))
        .collect(joining(","));
  }

  private static String requirement(JsonNode expression) {
    String key = Json.text(expression, "key");
    String values =
        expression
            .path("values")
            .valueStream()
            .map(value -> value.asString(""))
            .collect(joining(",", "(", ")"));
    return switch (Json.text(expression, "operator")) {
      case "In" -> key + " in " + values;
      case "NotIn" -> key + " notin " + values;
      case "DoesNotExist" -> "!" + key;
      default -> key;
    };
  }
}
