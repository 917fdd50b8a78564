package io.coxswain.kube.client;

import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.coxswain.kube.client.ProtobufSchema.Field;
import io.coxswain.kube.client.ProtobufSchema.Message;
import io.coxswain.kube.client.ProtobufSchema.Shape;
import io.coxswain.kube.client.ProtobufSchema.ValueType;
import io.coxswain.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.time.Instant;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;
import tools.jackson.databind.node.StringNode;

/**
 * Reads the wanted fields of Kubernetes' protobuf into the tree that its JSON would give, and steps
 * over the others unread. The trees differ in two ways: this one keeps the zeros and empty texts
 * that JSON leaves out, and holds a time as an {@link Instant}.
 */
public final class ProtobufReader {
  private static final Message TYPE_META = messageOf("TypeMeta");

  private final CodedInputStream in;

  private ProtobufReader(byte[] bytes, int offset, int length) {
    in = CodedInputStream.newInstance(bytes, offset, length);
  }

  /** Reads a reply's body. Throws {@link UncheckedIOException} if it is damaged. */
  static JsonNode object(byte[] bytes, FieldFilter wanted) {
    try {
      return new ProtobufReader(bytes, 0, bytes.length).envelope(wanted);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Reads one frame of a watch, likewise. */
  public static JsonNode event(byte[] bytes, int offset, int length, FieldFilter wanted) {
    return message("WatchEvent", bytes, offset, length, wanted);
  }

  /** Reads a message of a named type that has no envelope, likewise. */
  public static JsonNode message(
      String type, byte[] bytes, int offset, int length, FieldFilter wanted) {
    try {
      Message message = ProtobufSchema.message(type);
      if (message == null) {
        throw new IOException("an object is of a kind that was not asked for");
      }
      return new ProtobufReader(bytes, offset, length).fields(message, wanted, Json.object());
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** The magic number, the kind in field 1, and the object in field 2. */
  private ObjectNode envelope(FieldFilter wanted) throws IOException {
    if (in.readFixed32() != Protobuf.MAGIC) {
      throw new IOException("an object does not begin as Kubernetes' protobuf does");
    }
    int outer = enter(1);
    ObjectNode object = fields(TYPE_META, FieldFilter.ALL, Json.object());
    in.popLimit(outer);
    Message message = ProtobufSchema.message(Json.text(object, "kind"));
    if (message == null) {
      throw new IOException("an object is of a kind that was not asked for");
    }
    outer = enter(2);
    fields(message, wanted, object);
    in.popLimit(outer);
    in.skipMessage();
    return object;
  }

  private ObjectNode fields(Message message, FieldFilter wanted, ObjectNode object)
      throws IOException {
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      Field field = message.numbered(WireFormat.getTagFieldNumber(tag));
      FieldFilter within =
          field == null
              ? null
              : field.shape() == Shape.INLINE ? wanted : wanted.within(field.name());
      if (field == null || within == null) {
        in.skipField(tag);
      } else if (WireFormat.getTagWireType(tag) != wireTypeOf(field)) {
        throw new IOException("the field " + field.name() + " has the wrong type");
      } else {
        field(field, within, object);
      }
    }
    return object;
  }

  private void field(Field field, FieldFilter wanted, ObjectNode object) throws IOException {
    switch (field.shape()) {
      case ONE -> object.set(field.name(), value(field, wanted));
      case LIST -> object.withArrayProperty(field.name()).add(value(field, wanted));
      case MAP -> entry(field, wanted, object.withObjectProperty(field.name()));
      case INLINE -> object.setAll((ObjectNode) value(field, wanted));
    }
  }

  private void entry(Field field, FieldFilter wanted, ObjectNode map) throws IOException {
    int outer = in.pushLimit(in.readRawVarint32());
    expect(1, WIRETYPE_LENGTH_DELIMITED);
    String key = in.readString();
    FieldFilter within = wanted.within(key);
    if (within != null) {
      expect(2, WIRETYPE_LENGTH_DELIMITED);
      map.set(key, value(field, within));
    }
    leave(outer);
  }

  private JsonNode value(Field field, FieldFilter wanted) throws IOException {
    return switch (field.type()) {
      case STRING -> StringNode.valueOf(in.readString());
      case BOOL -> BooleanNode.valueOf(in.readBool());
      case INT32 -> IntNode.valueOf(in.readInt32());
      case INT64 -> LongNode.valueOf(in.readInt64());
      default -> {
        int outer = in.pushLimit(in.readRawVarint32());
        JsonNode value = nested(field, wanted);
        leave(outer);
        yield value;
      }
    };
  }

  private JsonNode nested(Field field, FieldFilter wanted) throws IOException {
    return switch (field.type()) {
      case TIME -> time();
      case QUANTITY -> {
        expect(1, WIRETYPE_LENGTH_DELIMITED);
        yield StringNode.valueOf(in.readString());
      }
      case INT_OR_STRING -> intOrString();
      case RAW_EXTENSION -> {
        int outer = enter(1);
        JsonNode object = envelope(wanted);
        in.popLimit(outer);
        yield object;
      }
      default -> fields(field.message(), wanted, Json.object());
    };
  }

  /** Whole seconds, as in JSON. A time that is not set is an empty message. */
  private JsonNode time() throws IOException {
    if (in.isAtEnd()) {
      return NullNode.getInstance();
    }
    expect(1, WIRETYPE_VARINT);
    try {
      return new POJONode(Instant.ofEpochSecond(in.readInt64()));
    } catch (DateTimeException e) {
      // The server stores such a time, and it must not make the rest of the stream unreadable.
      return NullNode.getInstance();
    }
  }

  private JsonNode intOrString() throws IOException {
    expect(1, WIRETYPE_VARINT);
    boolean isString = in.readBool();
    expect(2, WIRETYPE_VARINT);
    int number = in.readInt32();
    expect(3, WIRETYPE_LENGTH_DELIMITED);
    String text = in.readString();
    return isString ? StringNode.valueOf(text) : IntNode.valueOf(number);
  }

  /** Goes into the next field, and returns the limit of the message around it. */
  private int enter(int number) throws IOException {
    expect(number, WIRETYPE_LENGTH_DELIMITED);
    return in.pushLimit(in.readRawVarint32());
  }

  private void leave(int outerLimit) throws IOException {
    in.skipRawBytes(in.getBytesUntilLimit());
    in.popLimit(outerLimit);
  }

  /** For the small messages of which the server writes every field, and in order. */
  private void expect(int number, int wireType) throws IOException {
    if (in.readTag() != (number << 3 | wireType)) {
      throw new IOException("a field is missing");
    }
  }

  private static int wireTypeOf(Field field) {
    ValueType type = field.type();
    boolean number = type == ValueType.BOOL || type == ValueType.INT32 || type == ValueType.INT64;
    return number ? WIRETYPE_VARINT : WIRETYPE_LENGTH_DELIMITED;
  }

  private static Message messageOf(String name) {
    return requireNonNull(ProtobufSchema.message(name));
  }
}
