package io.coxswain.cli.control;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import io.coxswain.view.BadParameterException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One {@code --set PATH=VALUE}. */
record FieldAssignment(String path, List<String> steps, String value) {
  private static final int MAX_STEPS = 100;
  private static final Pattern FORM = Pattern.compile("(?s)((?:[^=\\[]++|\\[[^\\]]*+])++)=(.*)");
  private static final Pattern STEP =
      Pattern.compile("\\G(?:(?:^|\\.)([^.\\[\\]]+)|\\[([^\\]]+)])");
  private static final Pattern INDEX = Pattern.compile("\\d{1,9}");

  /** Kubernetes wants text in the entries of these fields, even where it looks like a number. */
  private static final Set<String> HOLD_TEXT =
      Set.of("args", "command", "labels", "annotations", "nodeSelector", "limits", "requests");

  private static final Set<String> LISTS = Set.of("args", "command", "env");
  private static final ObjectReader WHOLE_VALUE =
      Json.MAPPER.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** Throws {@link BadParameterException} if the text is no assignment. */
  static FieldAssignment parse(String text) {
    Matcher parts = FORM.matcher(text);
    String path = parts.matches() ? parts.group(1) : "";
    List<String> steps = new ArrayList<>();
    int end = 0;
    for (Matcher step = STEP.matcher(path); step.find(); end = step.end()) {
      steps.add(requireNonNullElse(step.group(1), step.group(2)));
    }
    if (steps.size() < 2 || steps.size() > MAX_STEPS || end < path.length()) {
      throw new BadParameterException(
          "--set", text, "write PATH=VALUE, such as spec.runPolicy.backoffLimit=3");
    }
    boolean inMetadata =
        steps.get(0).equals("metadata") && List.of("labels", "annotations").contains(steps.get(1));
    if (!steps.get(0).equals("spec") && !inMetadata) {
      throw new BadParameterException(
          "--set", text, "start the path with spec, metadata.labels or metadata.annotations");
    }
    if (inMetadata && steps.size() > 3) {
      throw new BadParameterException(
          "--set",
          text,
          "put a key that has dots in brackets, such as metadata.labels[example.com/team]");
    }
    return new FieldAssignment(path, List.copyOf(steps), parts.group(2));
  }

  /** Throws {@link IllegalArgumentException} if the path does not fit the manifest. */
  void applyTo(ObjectNode manifest) {
    assign(manifest, 0);
  }

  private void assign(JsonNode parent, int depth) {
    if (!parent.isContainer()) {
      throw mismatch(steps.get(depth - 1) + " has no fields or items");
    }
    String step = steps.get(depth);
    if (!step.equals("*")) {
      assignAt(parent, step, depth);
      return;
    }
    if (parent.isEmpty()) {
      throw mismatch("* matches nothing in " + steps.get(depth - 1));
    }
    // Going backwards keeps the remaining indexes valid when items are removed.
    List<String> keys =
        parent.isObject()
            ? List.copyOf(parent.propertyNames())
            : IntStream.range(0, parent.size())
                .mapToObj(index -> Integer.toString(parent.size() - 1 - index))
                .toList();
    keys.forEach(key -> assignAt(parent, key, depth));
  }

  private void assignAt(JsonNode parent, String key, int depth) {
    boolean isLast = depth == steps.size() - 1;
    int index = parent instanceof ArrayNode list ? indexIn(list, key, depth) : -1;
    JsonNode present = index < 0 ? parent.path(key) : parent.path(index);
    if (isRemoval() && present.isMissingNode()) {
      throw mismatch(key + " is not set");
    }
    JsonNode next = isLast ? valueOver(present) : childOf(present, parent, key, depth);
    if (parent instanceof ArrayNode list) {
      if (next.isNull()) {
        list.remove(index);
      } else if (index == list.size()) {
        list.add(next);
      } else {
        list.set(index, next);
      }
    } else if (next.isNull()) {
      ((ObjectNode) parent).remove(key);
    } else {
      ((ObjectNode) parent).set(key, next);
    }
    if (!isLast) {
      assign(next, depth + 1);
    }
  }

  /** An item is chosen by its index or its name. The list's size stands for a new item. */
  private int indexIn(ArrayNode list, String key, int depth) {
    String field = steps.get(depth - 1);
    if (INDEX.matcher(key).matches()) {
      if (Integer.parseInt(key) > list.size()) {
        throw mismatch(
            field + " has " + MessageText.count(list.size(), "item") + ", counted from 0");
      }
      return Integer.parseInt(key);
    }
    return IntStream.range(0, list.size())
        .filter(index -> Json.text(list.get(index), "name").equals(key))
        .findFirst()
        .orElseGet(
            () -> {
              if (!field.equals("env")) {
                throw mismatch(field + " has no item named " + key);
              }
              return list.size();
            });
  }

  private JsonNode childOf(JsonNode present, JsonNode parent, String key, int depth) {
    if (!present.isMissingNode() && !present.isNull()) {
      return present;
    }
    if (parent.isArray() && !INDEX.matcher(key).matches()) {
      return Json.object().put("name", key);
    }
    return LISTS.contains(key) || steps.get(depth + 1).equals("0")
        ? Json.MAPPER.createArrayNode()
        : Json.object();
  }

  private boolean isRemoval() {
    return value.equals("null");
  }

  private JsonNode valueOver(JsonNode present) {
    boolean isText =
        present.isString()
            || HOLD_TEXT.contains(steps.get(steps.size() - 2))
            || steps.get(steps.size() - 1).equals("value");
    if (isText && !isRemoval()) {
      return Json.MAPPER.stringNode(value);
    }
    try {
      JsonNode json = WHOLE_VALUE.readTree(value);
      return json.isMissingNode() ? Json.MAPPER.stringNode(value) : json;
    } catch (JacksonException e) {
      if (value.startsWith("[") || value.startsWith("{")) {
        throw mismatch("the value is not valid JSON");
      }
      return Json.MAPPER.stringNode(value);
    }
  }

  private IllegalArgumentException mismatch(String problem) {
    return new IllegalArgumentException("cannot set " + path + ": " + problem);
  }
}
