package io.coxswain.operator;

import static java.util.stream.Collectors.toSet;

import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The kinds of job that an operator is configured to serve.
 *
 * @param named those that the administrator chose by name, and not through {@code all}
 */
public record KindSelection(List<Framework> frameworks, List<Framework> named) {
  private static final String ALL = "all";

  /**
   * Reads a list such as {@code TFJob,PyTorchJob} or {@code all,MPIJob}.
   *
   * @throws IllegalArgumentException if it has an unknown kind
   */
  public static KindSelection parse(String text) {
    List<String> known =
        Stream.concat(
                FrameworkRegistry.ALL.stream().map(each -> each.kind().name()), Stream.of(ALL))
            .toList();
    Set<String> chosen =
        Arrays.stream(text.split(",", -1))
            .map(kind -> Choices.choose(kind.strip(), known))
            .collect(toSet());
    List<Framework> named =
        FrameworkRegistry.ALL.stream().filter(each -> chosen.contains(each.kind().name())).toList();
    return new KindSelection(chosen.contains(ALL) ? FrameworkRegistry.ALL : named, named);
  }

  /**
   * Whether a kind is served on a cluster whose discovery document for its API version is this. An
   * optional kind may belong to another operator, so its CRD must be ours unless it was named.
   */
  public boolean claims(Framework framework, JsonNode discovery) {
    JsonNode resource = resourceIn(discovery, framework.kind().plural());
    return resource.isObject()
        && (!framework.isOptional() || named.contains(framework) || hasOurCrd(resource));
  }

  /** A resource's entry in a discovery document, or a missing node. */
  public static JsonNode resourceIn(JsonNode discovery, String name) {
    return discovery
        .path("resources")
        .valueStream()
        .filter(each -> Json.text(each, "name").equals(name))
        .findFirst()
        .orElse(Json.MAPPER.missingNode());
  }

  public static boolean hasOurCrd(JsonNode resource) {
    return resource
        .path("categories")
        .valueStream()
        .anyMatch(each -> each.asString("").equals(FrameworkRegistry.CRD_CATEGORY));
  }
}
