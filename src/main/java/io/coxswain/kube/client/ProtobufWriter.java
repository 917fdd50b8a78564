package io.coxswain.kube.client;

import io.coxswain.kube.client.ProtobufSchema.Field;
import io.coxswain.kube.client.ProtobufSchema.Message;
import io.coxswain.text.Json;
import io.coxswain.text.Quantities;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes a pod or a Service as protobuf, if that says all that its JSON does. One with a field that
 * is newer than the schema, or with a wrong value, is left to JSON: nothing of a template is lost,
 * and the server words its own refusals. Only an empty list or map does not arrive: to protobuf, as
 * to us, it is not set.
 */
final class ProtobufWriter {
  private static final Set<String> KINDS = Set.of("Pod", "Service");

  private final ProtobufOutput out = new ProtobufOutput();
  private boolean faithful = true;

  private ProtobufWriter() {}

  static Optional<byte[]> write(JsonNode object) {
    String kind = Json.text(object, "kind");
    Message message = ProtobufSchema.message(kind);
    if (message == null || !KINDS.contains(kind) || !Json.text(object, "apiVersion").equals("v1")) {
      return Optional.empty();
    }
    ProtobufWriter writer = new ProtobufWriter();
    writer.envelope(kind, message, (ObjectNode) object);
    return writer.faithful ? Optional.of(writer.out.toBytes()) : Optional.empty();
  }

  /** The kind goes in field 1, and the rest of the object in field 2. */
  private void envelope(String kind, Message message, ObjectNode object) {
    int type = out.open(1);
    out.text(1, "v1");
    out.text(2, kind);
    out.close(type);
    ObjectNode rest = Json.object().setAll(object);
    rest.remove("apiVersion");
    rest.remove("kind");
    message(2, message, rest);
  }

  private void message(int number, Message message, JsonNode object) {
    require(object.isObject());
    int start = out.open(number);
    ObjectNode strangers = null;
    for (Map.Entry<String, JsonNode> property : object.properties()) {
      Field field = message.named(property.getKey());
      if (field == null) {
        strangers = strangers == null ? Json.object() : strangers;
        strangers.set(property.getKey(), property.getValue());
      } else if (!property.getValue().isNull()) {
        field(field, property.getValue());
      }
    }
    Field inline = message.inline();
    if (strangers != null && inline != null) {
      field(inline, strangers);
    }
    require(strangers == null || inline != null);
    out.close(start);
  }

  private void field(Field field, JsonNode value) {
    switch (field.shape()) {
      case ONE, INLINE -> value(field.number(), field, value);
      case LIST -> {
        require(value.isArray());
        for (JsonNode item : value) {
          value(field.number(), field, item);
        }
      }
      case MAP -> {
        require(value.isObject());
        for (Map.Entry<String, JsonNode> entry : value.properties()) {
          int start = out.open(field.number());
          out.text(1, entry.getKey());
          value(2, field, entry.getValue());
          out.close(start);
        }
      }
    }
  }

  private void value(int number, Field field, JsonNode value) {
    switch (field.type()) {
      case STRING -> text(number, value);
      case BOOL -> bool(number, value);
      case INT32 -> int32(number, value);
      case INT64 -> int64(number, value);
      case QUANTITY -> quantity(number, value);
      case INT_OR_STRING -> intOrString(number, value);
      case MESSAGE -> message(number, field.message(), value);
      case TIME, RAW_EXTENSION -> require(false);
    }
  }

  private void text(int number, JsonNode value) {
    if (require(value.isString())) {
      out.text(number, value.stringValue());
    }
  }

  private void bool(int number, JsonNode value) {
    if (require(value.isBoolean())) {
      out.number(number, value.booleanValue() ? 1 : 0);
    }
  }

  private void int32(int number, JsonNode value) {
    require(value.canConvertToInt());
    int64(number, value);
  }

  private void int64(int number, JsonNode value) {
    if (require(value.isIntegralNumber() && value.canConvertToLong())) {
      out.number(number, value.longValue());
    }
  }

  private void quantity(int number, JsonNode value) {
    if (require(Quantities.isValid(value))) {
      int start = out.open(number);
      out.text(1, value.asString().strip());
      out.close(start);
    }
  }

  private void intOrString(int number, JsonNode value) {
    int start = out.open(number);
    if (value.isString()) {
      out.number(1, 1);
      text(3, value);
    } else {
      int32(2, value);
    }
    out.close(start);
  }

  private boolean require(boolean fits) {
    faithful &= fits;
    return fits;
  }
}
