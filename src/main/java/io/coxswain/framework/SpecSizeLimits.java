package io.coxswain.framework;

import io.coxswain.model.SpecProblem;
import io.coxswain.text.Json;
import io.coxswain.text.Words;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The limits on a spec's shape. They are checked before anything is built from it. */
final class SpecSizeLimits {
  static final int MOST_VALUES = 100_000;
  static final int DEEPEST = 100;
  static final int LONGEST_KEY = 1024;
  static final int MOST_ROLES = 100;
  static final int LONGEST_ROLE = 63;
  static final int MOST_CONTAINERS = 100;

  private final Deque<String> path = new ArrayDeque<>();
  private int values;

  private SpecSizeLimits() {}

  /** The first limit that a spec passes. */
  static Optional<SpecProblem> check(JsonNode spec) {
    return new SpecSizeLimits().visit("spec", spec);
  }

  /**
   * What is still read of a spec that is refused: its single values and those of its run policy,
   * which say who manages the job, whether it is suspended and how long it is kept.
   */
  static JsonNode outline(JsonNode spec) {
    return singleValuesOf(spec).set("runPolicy", singleValuesOf(spec.path("runPolicy")));
  }

  private static ObjectNode singleValuesOf(JsonNode object) {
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
    if (++values > MOST_VALUES) {
      return Optional.of(
          new SpecProblem(
              "spec", "it holds more than 100,000 values", "move data to a volume or an image"));
    }
    if (path.size() > DEEPEST) {
      return here("it is nested deeper than " + DEEPEST + " levels", "flatten or remove it");
    }
    if (holdsRoles(step) && value.size() > MOST_ROLES) {
      return here("it has " + value.size() + " roles", "use at most " + MOST_ROLES);
    }
    boolean holdsContainers = step.equals(".containers") || step.equals(".initContainers");
    if (holdsContainers && value.isArray() && value.size() > MOST_CONTAINERS) {
      return here("it has " + value.size() + " containers", "use at most " + MOST_CONTAINERS);
    }
    return Optional.empty();
  }

  private Optional<SpecProblem> visitFields(String step, JsonNode object) {
    int longest = holdsRoles(step) ? LONGEST_ROLE : LONGEST_KEY;
    String noun = holdsRoles(step) ? "role name" : "key";
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      String key = field.getKey();
      Optional<SpecProblem> problem =
          key.length() > longest
              ? here(
                  "the %s %s has %d characters".formatted(noun, Words.quote(key), key.length()),
                  "use at most " + longest)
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

  private Optional<SpecProblem> here(String fault, String remedy) {
    return Optional.of(new SpecProblem(Words.head(String.join("", path), 200), fault, remedy));
  }
}
