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
 * Reads whatever JSON the API server stores into a tree of bounded depth and size, and steps over
 * the excess. Both bounds are above the limits for a job, so a job that was cut is refused.
 */
public final class BoundedJsonReader {
  public static final int MOST_VALUES = 200_000;
  public static final int DEEPEST = 128;

  /**
   * Fields down to this depth are kept even when there is no room left. A spec's {@code runPolicy}
   * can follow its replicas, and says whether the job is ours to refuse.
   */
  private static final int OUTLINE_DEPTH = 2;

  /**
   * Jackson's own limits would fail a whole stream for one object. Its table of names is off, since
   * it would keep the long keys of objects that have long gone.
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
  private int room;

  private BoundedJsonReader(JsonParser parser, int room) {
    this.parser = parser;
    this.room = room;
  }

  /** Without its table of names, Jackson reads past the end of a slice of bytes. */
  static JsonParser parser(byte[] json, int offset, int length) {
    return PARSERS.createParser(ObjectReadContext.empty(), new String(json, offset, length, UTF_8));
  }

  /** Reads the value that the parser is at, and keeps at most so many of the values in it. */
  static JsonNode read(JsonParser parser, int mostValues) {
    return new BoundedJsonReader(parser, mostValues).value(1);
  }

  private JsonNode value(int depth) {
    room--;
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
      if (depth <= OUTLINE_DEPTH || keeps(depth)) {
        object.set(name, value(depth + 1));
      }
    }
    return object;
  }

  private JsonNode array(int depth) {
    ArrayNode array = NODES.arrayNode();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (keeps(depth)) {
        array.add(value(depth + 1));
      }
    }
    return array;
  }

  /** Steps over the next value if there is no room for it. */
  private boolean keeps(int depth) {
    if (room > 0 && depth < DEEPEST) {
      return true;
    }
    parser.skipChildren();
    return false;
  }
}
