package io.coxswain.kube.client;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.kubernetes.client.proto.Meta;
import io.kubernetes.client.proto.V1;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Generates the table behind {@link ProtobufSchema} from Kubernetes' descriptors. */
final class ProtobufTable {
  static final Path FILE =
      Path.of("src/main/resources/io/coxswain/kube/client/protobuf-schema.txt");
  static final String COMMAND = "mvn -Dquick test -Dtest=ProtobufTest -Dregenerate";

  private static final List<Descriptor> ROOTS =
      List.of(
          V1.PodList.getDescriptor(),
          V1.Service.getDescriptor(),
          Meta.PartialObjectMetadataList.getDescriptor(),
          Meta.Status.getDescriptor(),
          Meta.WatchEvent.getDescriptor(),
          io.kubernetes.client.proto.Runtime.TypeMeta.getDescriptor());

  private static final Map<String, String> NOT_OBJECTS =
      Map.of(
          "Time", "time",
          "Quantity", "quantity",
          "IntOrString", "int_or_string",
          "RawExtension", "raw_extension");

  /** The descriptors do not say which fields JSON inlines. {@link ProtobufIT} asks the server. */
  private static final Set<String> INLINE =
      Set.of("volumeSource", "handler", "localObjectReference", "ephemeralContainerCommon");

  /** Only the server writes these, and we read none. */
  private static final Set<String> LEFT_OUT = Set.of("managedFields");

  private ProtobufTable() {}

  static String text() {
    Map<String, Descriptor> messages = new TreeMap<>();
    ROOTS.forEach(root -> collect(root, messages));
    StringBuilder text =
        new StringBuilder("# Generated from io.kubernetes:client-java-proto by: " + COMMAND + "\n");
    messages.values().stream()
        .flatMap(message -> fieldsOf(message).stream())
        .forEach(field -> text.append(lineOf(field)));
    return text.toString();
  }

  private static void collect(Descriptor message, Map<String, Descriptor> messages) {
    Descriptor namesake = messages.put(message.getName(), message);
    if (namesake != null && !namesake.equals(message)) {
      throw new IllegalStateException("two messages are named " + message.getName());
    }
    fieldsOf(message).stream()
        .map(ProtobufTable::valueOf)
        .filter(field -> field.getType() == FieldDescriptor.Type.MESSAGE)
        .map(FieldDescriptor::getMessageType)
        .filter(type -> !NOT_OBJECTS.containsKey(type.getName()))
        .forEach(type -> collect(type, messages));
  }

  private static List<FieldDescriptor> fieldsOf(Descriptor message) {
    return message.getFields().stream().filter(each -> !LEFT_OUT.contains(each.getName())).toList();
  }

  private static String lineOf(FieldDescriptor field) {
    return "%s %s %d %s %s\n"
        .formatted(
            field.getContainingType().getName(),
            field.getName(),
            field.getNumber(),
            shapeOf(field),
            typeOf(valueOf(field)));
  }

  private static String shapeOf(FieldDescriptor field) {
    if (field.isRepeated()) {
      return field.isMapField() ? "map" : "list";
    }
    return INLINE.contains(field.getName()) ? "inline" : "one";
  }

  private static FieldDescriptor valueOf(FieldDescriptor field) {
    return field.isMapField() ? field.getMessageType().findFieldByName("value") : field;
  }

  private static String typeOf(FieldDescriptor field) {
    return switch (field.getType()) {
      case STRING, BOOL, INT32, INT64 -> field.getType().name().toLowerCase(Locale.ROOT);
      case MESSAGE -> {
        String name = field.getMessageType().getName();
        yield NOT_OBJECTS.getOrDefault(name, name);
      }
      default -> throw new IllegalStateException(field + " is of a type that we cannot read");
    };
  }
}
