package io.coxswain.framework;

import io.coxswain.model.SpecProblem;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Checks the size and depth of a spec, before anything is built from it. An instance lives for one
 * call of {@link #check}.
 */
final class SpecSizeLimits {
  static final int MAX_VALUES = 100_000;
  static final int MAX_DEPTH = 100;
  static final int MAX_KEY_LENGTH = 1024;
  static final int MAX_ROLES = 100;
  static final int MAX_ROLE_NAME_LENGTH = 63;
  static final int MAX_CONTAINERS = 100;

  private final Deque<String> path = new ArrayDeque<>();
  private int values;

  private SpecSizeLimits() {}

  /** Returns the first limit that the spec exceeds, if any. */
  static Optional<SpecProblem> check(JsonNode spec) {
    return new SpecSizeLimits().visit("spec", spec);
  }

  /**
   * Reduces an oversized spec to its scalar fields and those of its run policy. They are still
   * needed, because they say who manages the job, whether it is suspended and how long it is kept.
   */
  static JsonNode scalarsOnly(JsonNode spec) {
    return scalarFieldsOf(spec).set("runPolicy", scalarFieldsOf(spec.path("runPolicy")));
  }

  private static ObjectNode scalarFieldsOf(JsonNode object) {
    ObjectNode kept = Json.object();
    object
        .propertyStream()
        .filter(field -> field.getValue().isValueNode())
        .forEach(field -> kept.set(field.getKey(), field.getValue()));
    return kept;
  }

  private Optional<SpecProblem> visit(String step, JsonNode value) {
    path.addLast(step);
    Optional<SpecProblem> problem = checkSize(step, value);
    if (problem.isEmpty() && value.isContainer()) {
      problem = value.isObject() ? visitFields(step, value) : visitItems(value);
    }
    path.removeLast();
    return problem;
  }

  private Optional<SpecProblem> checkSize(String step, JsonNode value) {
    if (++values > MAX_VALUES) {
      return Optional.of(
          new SpecProblem(
              "spec", "it holds more than 100,000 values", "move data to a volume or an image"));
    }
    if (path.size() > MAX_DEPTH) {
      return problemAtPath(
          "it is nested deeper than " + MAX_DEPTH + " levels", "flatten or remove it");
    }
    if (holdsRoles(step) && value.size() > MAX_ROLES) {
      return problemAtPath("it has " + value.size() + " roles", "use at most " + MAX_ROLES);
    }
    if (step.equals(".replicatedJobs") && value.size() > MAX_ROLES) {
      return problemAtPath("it has " + value.size() + " groups", "use at most " + MAX_ROLES);
    }
    boolean holdsContainers = step.equals(".containers") || step.equals(".initContainers");
    if (holdsContainers && value.isArray() && value.size() > MAX_CONTAINERS) {
      return problemAtPath(
          "it has " + value.size() + " containers", "use at most " + MAX_CONTAINERS);
    }
    return Optional.empty();
  }

  private Optional<SpecProblem> visitFields(String step, JsonNode object) {
    int maxLength = holdsRoles(step) ? MAX_ROLE_NAME_LENGTH : MAX_KEY_LENGTH;
    String noun = holdsRoles(step) ? "role name" : "key";
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      String key = field.getKey();
      Optional<SpecProblem> problem =
          key.length() > maxLength
              ? problemAtPath(
                  "the %s %s has %d characters"
                      .formatted(noun, MessageText.quote(key), key.length()),
                  "use at most " + maxLength)
              : visit("." + key, field.getValue());
      if (problem.isPresent()) {
        return problem;
      }
    }
    return Optional.empty();
  }

  private Optional<SpecProblem> visitItems(JsonNode array) {
    for (int index = 0; index < array.size(); index++) {
      Optional<SpecProblem> problem = visit("[" + index + "]", array.get(index));
      if (problem.isPresent()) {
        return problem;
      }
    }
    return Optional.empty();
  }

  private boolean holdsRoles(String step) {
    return path.size() == 2 && step.endsWith("ReplicaSpecs");
  }

  private Optional<SpecProblem> problemAtPath(String message, String remedy) {
    return Optional.of(
        new SpecProblem(MessageText.head(String.join("", path), 200), message, remedy));
  }
}
