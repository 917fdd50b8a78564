package io.coxswain.cli.check;

import io.coxswain.cli.manifest.FieldPath;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Validates a new object against its OpenAPI schema, as the API server does with strict field
 * validation.
 */
final class SchemaRules {
  /**
   * The schema keywords that this class enforces or that do not affect a new object. A test checks
   * that the CRDs use no others.
   */
  static final Set<String> KEYWORDS =
      Set.of(
          "type",
          "format",
          "properties",
          "additionalProperties",
          "items",
          "required",
          "default",
          "description",
          "x-kubernetes-int-or-string",
          "x-kubernetes-list-map-keys",
          "x-kubernetes-list-type",
          "x-kubernetes-map-type",
          "x-kubernetes-preserve-unknown-fields",
          "x-kubernetes-validations");

  private static final Pattern CHOICE = Pattern.compile("self == '([^'\\\\]*)'");

  private final ProblemCollector problems;

  SchemaRules(ProblemCollector problems) {
    this.problems = problems;
  }

  void check(JsonNode value, JsonNode schema, String path) {
    if (problems.isFull() || !hasType(value, schema, path)) {
      return;
    }
    if (value instanceof ObjectNode object && schema.has("type")) {
      checkFields(object, schema, path);
    } else if (value.isArray() && schema.has("items")) {
      for (int index = 0; index < value.size(); index++) {
        check(value.get(index), schema.get("items"), FieldPath.item(path, index));
      }
      checkUnique(value, schema, path);
    }
    for (JsonNode validation : schema.path("x-kubernetes-validations")) {
      if (!satisfiesRule(Json.text(validation, "rule"), value)) {
        problems.add(path, describe(value) + " is not allowed", Json.text(validation, "message"));
      }
    }
  }

  /**
   * Evaluates a CEL rule in one of the two forms that the CRDs use. A rule about {@code oldSelf}
   * always passes for a new object, and any other rule lists the allowed values.
   */
  static boolean satisfiesRule(String rule, JsonNode value) {
    if (rule.contains("oldSelf")) {
      return true;
    }
    boolean chosen = false;
    for (String term : rule.split(" \\|\\| ", -1)) {
      Matcher choice = CHOICE.matcher(term);
      if (!choice.matches()) {
        throw new IllegalStateException("check cannot evaluate the rule " + rule);
      }
      chosen |= choice.group(1).equals(value.asString(""));
    }
    return chosen;
  }

  /**
   * Checks that the items of a {@code set} list differ, and that those of a {@code map} list have
   * different keys.
   */
  private void checkUnique(JsonNode list, JsonNode schema, String path) {
    String listType = Json.text(schema, "x-kubernetes-list-type");
    if (!listType.equals("set") && !listType.equals("map")) {
      return;
    }
    List<String> keys =
        schema.path("x-kubernetes-list-map-keys").valueStream().map(JsonNode::asString).toList();
    JsonNode fields = schema.at("/items/properties");
    Set<List<JsonNode>> seen = new HashSet<>();
    for (int index = 0; index < list.size() && !problems.isFull(); index++) {
      JsonNode item = list.get(index);
      List<JsonNode> identity =
          keys.isEmpty()
              ? List.of(item)
              : keys.stream()
                  .map(key -> item.has(key) ? item.get(key) : fields.path(key).path("default"))
                  .toList();
      if (!seen.add(identity)) {
        String at = FieldPath.item(path, index);
        problems.add(
            keys.isEmpty() ? at : FieldPath.field(at, keys.get(0)),
            MessageText.quote(identity.get(0).asString("")) + " is used twice",
            "remove one, or change it");
      }
    }
  }

  private void checkFields(ObjectNode object, JsonNode schema, String path) {
    for (String name : List.copyOf(object.propertyNames())) {
      JsonNode own = schema.path("properties").path(name);
      JsonNode rules = own.isMissingNode() ? schema.path("additionalProperties") : own;
      if (rules.isMissingNode()) {
        if (!schema.has("x-kubernetes-preserve-unknown-fields") && !problems.isFull()) {
          problems.add(
              FieldPath.field(path, name),
              "there is no field " + ManifestReader.quoteAscii(name) + " here",
              remedyForUnknown(name, schema));
        }
      } else {
        check(object.get(name), rules, FieldPath.field(path, name));
      }
    }
    for (JsonNode required : schema.path("required")) {
      if (!object.has(required.asString())) {
        problems.add(FieldPath.field(path, required.asString()), "it is missing", "add it");
      }
    }
  }

  private static String remedyForUnknown(String name, JsonNode schema) {
    JsonNode known = schema.path("properties");
    Optional<String> parent =
        known.propertyNames().stream()
            .filter(field -> known.get(field).path("properties").has(name))
            .findFirst();
    return parent
        .map(field -> "move it under " + field)
        .or(
            () ->
                Choices.closest(MessageText.head(name, 100), known.propertyNames())
                    .map(field -> "did you mean " + field + "?"))
        .orElse("remove it, or check its indentation");
  }

  private boolean hasType(JsonNode value, JsonNode schema, String path) {
    String format = Json.text(schema, "format");
    String type = schema.has("x-kubernetes-int-or-string") ? "either" : Json.text(schema, "type");
    String remedy =
        switch (type) {
          case "object" -> value.isObject() ? "" : "write a mapping of keys to values";
          case "array" -> value.isArray() ? "" : "write a list, with - before each item";
          case "string" -> remedyForText(value, format);
          case "boolean" -> value.isBoolean() ? "" : "write true or false, without quotes";
          case "integer" -> remedyForInteger(value, format);
          case "number" -> value.isNumber() ? "" : "write a number, without quotes";
          case "either" ->
              value.isString() || value.isIntegralNumber()
                  ? ""
                  : "write a whole number, or text in quotes such as \"0.5\"";
          case "" -> "";
          default -> throw new IllegalStateException("check does not know the type " + type);
        };
    if (!remedy.isEmpty()) {
      problems.add(path, describe(value) + " cannot stand here", remedy);
    }
    return remedy.isEmpty();
  }

  private static String remedyForText(JsonNode value, String format) {
    if (!value.isString()) {
      return value.isContainer() || value.isNull()
          ? "write text, in quotes if it has a colon or brackets"
          : "put it in quotes, to make it text";
    }
    return !format.equals("date-time") || isTime(value.stringValue())
        ? ""
        : "write a time such as 2030-01-31T12:00:00Z";
  }

  private static String remedyForInteger(JsonNode value, String format) {
    if (!value.isIntegralNumber()) {
      return "write a whole number" + (value.isString() ? ", without quotes" : "");
    }
    return format.equals("int32") && !value.canConvertToInt()
        ? "write a number that fits in 32 bits"
        : "";
  }

  private static boolean isTime(String text) {
    try {
      var unused = OffsetDateTime.parse(text);
      return text.matches("\\d{4}-.{5}T.{5}:\\d\\d(\\.\\d+)?(Z|[-+]\\d\\d:\\d\\d)");
    } catch (DateTimeParseException e) {
      return false;
    }
  }

  private static String describe(JsonNode value) {
    return switch (value.getNodeType()) {
      case OBJECT -> "a mapping";
      case ARRAY -> "a list";
      case STRING -> "the text " + ManifestReader.quoteAscii(value.stringValue());
      case NUMBER -> "the number " + value;
      case BOOLEAN -> "a word that YAML reads as " + value;
      default -> "an empty value";
    };
  }
}
