package io.coxswain.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.text.Json;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads any JSON that the API server can store into a tree of limited depth and size, and skips the
 * excess. Both limits are above those for a valid job, so a job that was truncated here is always
 * rejected later. An instance reads one value, on the calling thread.
 */
public final class BoundedJsonReader {
  public static final int MAX_VALUES = 200_000;
  public static final int MAX_DEPTH = 128;

  /**
   * Fields down to this depth are kept even after the size limit is reached. A spec's {@code
   * runPolicy} can come after its replicas, and its {@code managedBy} says whether this operator
   * may reject the job at all.
   */
  private static final int ALWAYS_KEPT_DEPTH = 2;

  /**
   * Jackson's own limits are lifted, because one object that exceeds them would fail the whole
   * stream. Its cache of property names is off, because it would retain the long keys of deleted
   * objects.
   */
  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .build())
          .build();

  private static final JsonNodeFactory NODES = Json.MAPPER.getNodeFactory();

  private final JsonParser parser;
  private int valuesLeft;

  private BoundedJsonReader(JsonParser parser, int valuesLeft) {
    this.parser = parser;
    this.valuesLeft = valuesLeft;
  }

  /**
   * The bytes are decoded to a String first. With its cache of property names off, Jackson reads
   * past the end of a slice of bytes.
   */
  static JsonParser parser(byte[] json, int offset, int length) {
    return PARSERS.createParser(ObjectReadContext.empty(), new String(json, offset, length, UTF_8));
  }

  /**
   * Reads the value at the parser's position, and keeps about {@code maxValues} of the values in
   * it.
   */
  static JsonNode read(JsonParser parser, int maxValues) {
    return new BoundedJsonReader(parser, maxValues).value(1);
  }

  private JsonNode value(int depth) {
    valuesLeft--;
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(depth);
      case START_ARRAY -> array(depth);
      case VALUE_STRING -> NODES.stringNode(parser.getString());
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
      case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
      case VALUE_NUMBER_INT -> integer();
      default -> NODES.nullNode();
    };
  }

  private JsonNode integer() {
    return switch (parser.getNumberType()) {
      case INT -> NODES.numberNode(parser.getIntValue());
      case LONG -> NODES.numberNode(parser.getLongValue());
      default -> NODES.numberNode(parser.getBigIntegerValue());
    };
  }

  private JsonNode object(int depth) {
    ObjectNode object = NODES.objectNode();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      parser.nextToken();
      if (depth <= ALWAYS_KEPT_DEPTH || keepOrSkip(depth)) {
        object.set(name, value(depth + 1));
      }
    }
    return object;
  }

  private JsonNode array(int depth) {
    ArrayNode array = NODES.arrayNode();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (keepOrSkip(depth)) {
        array.add(value(depth + 1));
      }
    }
    return array;
  }

  /** Returns true if the next value is within the limits, and otherwise skips it. */
  private boolean keepOrSkip(int depth) {
    if (valuesLeft > 0 && depth < MAX_DEPTH) {
      return true;
    }
    parser.skipChildren();
    return false;
  }
}
