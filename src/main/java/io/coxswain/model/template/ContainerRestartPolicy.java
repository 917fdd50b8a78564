package io.coxswain.model.template;

import io.coxswain.model.RestartPolicy;
import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * A container's own {@code restartPolicy} and {@code restartPolicyRules}, which override its pod's
 * policy.
 *
 * @param rules each names exit codes after which the kubelet restarts the container
 */
public record ContainerRestartPolicy(RestartPolicy policy, List<Rule> rules) {

  /** Matches the given exit codes or, if negated, all others. */
  public record Rule(boolean negated, Set<Integer> codes) {}

  /** Empty for a container that follows its pod's policy. */
  static Optional<ContainerRestartPolicy> of(JsonNode container) {
    List<Rule> rules =
        container
            .path("restartPolicyRules")
            .valueStream()
            .map(ContainerRestartPolicy::ruleOf)
            .toList();
    return Choices.match(Json.text(container, "restartPolicy"), RestartPolicy.IN_MANIFESTS)
        .map(policy -> new ContainerRestartPolicy(policy, rules));
  }

  boolean restartsAfter(int code) {
    return rules.stream().anyMatch(rule -> rule.codes.contains(code) != rule.negated)
        || policy.restartsInPlaceAfter(code);
  }

  /** Ignores the rule's action, because every action that Kubernetes defines is a restart. */
  private static Rule ruleOf(JsonNode rule) {
    JsonNode exitCodes = rule.path("exitCodes");
    return new Rule(
        Json.text(exitCodes, "operator").equals("NotIn"),
        Set.copyOf(exitCodes.path("values").valueStream().map(code -> code.asInt(0)).toList()));
  }
}
