package io.coxswain.kube.client;

import io.coxswain.text.Json;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Parses JSON and keeps only the selected fields. The operator needs about a tenth of a pod, and
 * skipping the rest is much cheaper than building it. A filter does not change once it is built, so
 * any thread may use it.
 */
public final class FieldFilter {
  /** Selects the name, namespace, UID and resourceVersion. Every other filter includes these. */
  public static final FieldFilter IDENTITY = of();

  static final FieldFilter ALL = new FieldFilter();

  private final Map<String, FieldFilter> children = new HashMap<>();

  private FieldFilter() {}

  /**
   * Selects paths such as {@code spec.nodeName}. A path applies to each element of an array on its
   * way, and keeps everything below its last field.
   */
  public static FieldFilter of(String... paths) {
    FieldFilter root = new FieldFilter();
    Stream<String> always =
        Stream.of(
            "metadata.name", "metadata.namespace", "metadata.uid", "metadata.resourceVersion");
    Stream.concat(always, Arrays.stream(paths)).forEach(root::add);
    return root;
  }

  /**
   * Returns a filter for a watch event, which applies this one to its object. It also keeps {@code
   * code} and {@code message}, because the object of an error event is a Status.
   */
  public FieldFilter inEvent() {
    FieldFilter object = of("code", "message");
    object.children.putAll(children);
    FieldFilter event = of("type");
    event.children.put("object", object);
    return event;
  }

  /** Parses exactly one JSON value. Returns a missing node if there is only whitespace. */
  public JsonNode parse(byte[] json, int offset, int length) {
    try (JsonParser parser = BoundedJsonReader.parser(json, offset, length)) {
      JsonNode value = parser.nextToken() == null ? Json.MAPPER.missingNode() : read(parser);
      if (parser.nextToken() != null) {
        throw new StreamReadException(parser, "more follows the end of a value");
      }
      return value;
    }
  }

  private void add(String path) {
    FieldFilter fields = this;
    for (String name : path.split("\\.", -1)) {
      fields = fields.children.computeIfAbsent(name, unused -> new FieldFilter());
    }
  }

  private JsonNode read(JsonParser parser) {
    if (parser.currentToken() == JsonToken.VALUE_STRING) {
      return Json.MAPPER.stringNode(parser.getString());
    }
    if (children.isEmpty() || !parser.currentToken().isStructStart()) {
      return BoundedJsonReader.read(
          parser, this == ALL ? Integer.MAX_VALUE : BoundedJsonReader.MAX_VALUES);
    }
    if (parser.isExpectedStartArrayToken()) {
      ArrayNode array = Json.MAPPER.createArrayNode();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        array.add(read(parser));
      }
      return array;
    }
    ObjectNode object = Json.object();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      FieldFilter wanted = children.get(name);
      parser.nextToken();
      if (wanted == null) {
        parser.skipChildren();
      } else {
        object.set(name, wanted.read(parser));
      }
    }
    return object;
  }
}
