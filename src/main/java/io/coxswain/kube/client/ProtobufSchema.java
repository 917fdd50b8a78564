package io.coxswain.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the fields of Kubernetes' JSON lie in its protobuf messages. A table stands in for
 * generated classes, which would weigh 13 MB and build whole objects where we want a few fields.
 */
final class ProtobufSchema {
  private static final Map<String, Message> MESSAGES = load();

  enum Shape {
    ONE,
    LIST,
    MAP,
    /** A message whose fields JSON gives as those of the message around it. */
    INLINE
  }

  /** After the scalars come the messages that JSON gives as something else than an object. */
  enum ValueType {
    STRING,
    BOOL,
    INT32,
    INT64,
    TIME,
    QUANTITY,
    INT_OR_STRING,
    RAW_EXTENSION,
    MESSAGE
  }

  /** The message has no fields unless the type is {@link ValueType#MESSAGE}. */
  record Field(String name, int number, Shape shape, ValueType type, Message message) {}

  static final class Message {
    private final Map<String, Field> byName = new HashMap<>();
    private @Nullable Field[] byNumber = new Field[0];
    private @Nullable Field inline;

    @Nullable Field named(String name) {
      return byName.get(name);
    }

    @Nullable Field numbered(int number) {
      return number < byNumber.length ? byNumber[number] : null;
    }

    @Nullable Field inline() {
      return inline;
    }

    private void add(Field field) {
      byNumber = Arrays.copyOf(byNumber, Math.max(byNumber.length, field.number() + 1));
      byNumber[field.number()] = field;
      if (field.shape() == Shape.INLINE) {
        inline = field;
      } else {
        byName.put(field.name(), field);
      }
    }
  }

  private ProtobufSchema() {}

  /** Null if the table has no such message. That of a kind bears the kind's name. */
  static @Nullable Message message(String name) {
    return MESSAGES.get(name);
  }

  /** A line reads like {@code Container env 7 list EnvVar}. */
  private static Map<String, Message> load() {
    Map<String, ValueType> types = new HashMap<>();
    for (ValueType type : ValueType.values()) {
      types.put(type.name().toLowerCase(Locale.ROOT), type);
    }
    Map<String, Message> messages = new HashMap<>();
    for (String line : table().lines().filter(each -> !each.startsWith("#")).toList()) {
      String[] words = line.split(" ", -1);
      Field field =
          new Field(
              words[1],
              Integer.parseInt(words[2]),
              Shape.valueOf(words[3].toUpperCase(Locale.ROOT)),
              types.getOrDefault(words[4], ValueType.MESSAGE),
              messages.computeIfAbsent(words[4], unused -> new Message()));
      messages.computeIfAbsent(words[0], unused -> new Message()).add(field);
    }
    return messages;
  }

  private static String table() {
    try (InputStream table =
        requireNonNull(ProtobufSchema.class.getResourceAsStream("protobuf-schema.txt"))) {
      return new String(table.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
