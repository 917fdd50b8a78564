package io.coxswain.text;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The JSON mapper that the whole project shares, with shortcuts for reading trees. It ignores
 * unknown fields, and reads an absent or null string, list or map as empty.
 */
public final class Json {
  public static final JsonMapper MAPPER =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .changeDefaultVisibility(visible -> visible.withIsGetterVisibility(Visibility.NONE))
          .changeDefaultPropertyInclusion(
              unused ->
                  JsonInclude.Value.construct(
                      JsonInclude.Include.NON_DEFAULT, JsonInclude.Include.ALWAYS))
          .withConfigOverride(String.class, type -> type.setNullHandling(emptyIfNull()))
          .withConfigOverride(List.class, type -> type.setNullHandling(emptyIfNull()))
          .withConfigOverride(Map.class, type -> type.setNullHandling(emptyIfNull()))
          .build();

  private Json() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static JsonNode parse(String text) {
    return MAPPER.readTree(text);
  }

  public static String write(Object value) {
    return MAPPER.writeValueAsString(value);
  }

  /** Reads a record from an object that may be absent. */
  public static <T> T read(JsonNode node, Class<T> type) {
    return MAPPER.treeToValue(node.isMissingNode() || node.isNull() ? object() : node, type);
  }

  /** A field's text, or the empty string if the field is absent or not a string. */
  public static String text(JsonNode parent, String field) {
    JsonNode value = parent.path(field);
    return value.isString() ? value.stringValue() : "";
  }

  /** A field's RFC 3339 time, or null if it is absent or unreadable. */
  public static @Nullable Instant time(JsonNode parent, String field) {
    String text = text(parent, field);
    try {
      return text.isEmpty() ? null : Instant.parse(text);
    } catch (DateTimeParseException e) {
      // Go can write years that Java cannot parse. That must not make the whole object unreadable.
      return null;
    }
  }

  private static JsonSetter.Value emptyIfNull() {
    return JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY, Nulls.SKIP);
  }
}
