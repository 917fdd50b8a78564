package io.coxswain.crd;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import io.coxswain.model.CrdSchemaHint;
import io.coxswain.text.Json;
import io.fabric8.crdv2.generator.v1.JsonSchema;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Generates the OpenAPI schema of a record's JSON form. */
final class SchemaGenerator {
  private static final Map<Class<?>, ObjectNode> KUBERNETES_TYPES = new ConcurrentHashMap<>();

  private SchemaGenerator() {}

  /** The schema of one object that has the fields of all these records. */
  static ObjectNode ofRecords(Class<?>... records) {
    ObjectNode object = typed("object");
    for (Class<?> record : records) {
      Arrays.stream(record.getRecordComponents())
          .filter(field -> !field.getAccessor().isAnnotationPresent(JsonAnyGetter.class))
          .forEach(field -> addField(object, field));
    }
    return object;
  }

  private static void addField(ObjectNode object, RecordComponent field) {
    JsonProperty renamed = field.getAccessor().getAnnotation(JsonProperty.class);
    String name = renamed == null ? field.getName() : renamed.value();
    CrdSchemaHint notes = field.getAnnotation(CrdSchemaHint.class);
    ObjectNode schema = notes == null ? Json.object() : describedBy(notes);
    schema.setAll(of(field.getGenericType(), notes == null ? Void.class : notes.of()));
    if (notes != null && !notes.key().isEmpty() && !schema.at("/items/required").isArray()) {
      schema.withArray("/items/required").add(notes.key());
    }
    if (object.withObjectProperty("properties").replace(name, schema) != null) {
      throw new IllegalArgumentException("two fields are named " + name);
    }
    if (notes != null && notes.required()) {
      object.withArrayProperty("required").add(name);
    }
  }

  private static ObjectNode describedBy(CrdSchemaHint notes) {
    ObjectNode schema = Json.object().put("description", notes.value());
    if (!notes.byDefault().isEmpty()) {
      schema.set("default", Json.parse(notes.byDefault()));
    }
    if (!notes.key().isEmpty()) {
      schema
          .put("x-kubernetes-list-type", "map")
          .putArray("x-kubernetes-list-map-keys")
          .add(notes.key());
    }
    if (!notes.rule().isEmpty()) {
      schema
          .putArray("x-kubernetes-validations")
          .addObject()
          .put("rule", notes.rule())
          .put("message", notes.otherwise());
    }
    return schema;
  }

  /** Raw JSON, however deep in lists and maps, has the schema of the given Kubernetes type. */
  private static ObjectNode of(Type type, Class<?> raw) {
    if (type instanceof ParameterizedType generic && generic.getRawType() == List.class) {
      return typed("array").set("items", of(generic.getActualTypeArguments()[0], raw));
    }
    if (type instanceof ParameterizedType generic && generic.getRawType() == Map.class) {
      return typed("object")
          .set("additionalProperties", of(generic.getActualTypeArguments()[1], raw));
    }
    if (type == JsonNode.class && raw.isRecord()) {
      return ofRecords(raw);
    }
    if (type == JsonNode.class && raw != Void.class) {
      return KUBERNETES_TYPES.computeIfAbsent(raw, SchemaGenerator::ofKubernetesType).deepCopy();
    }
    return ofClass((Class<?>) type);
  }

  private static ObjectNode ofClass(Class<?> type) {
    for (Method method : type.getDeclaredMethods()) {
      if (method.isAnnotationPresent(JsonValue.class)) {
        return of(method.getGenericReturnType(), Void.class);
      }
    }
    if (type.isRecord()) {
      return ofRecords(type);
    } else if (type == String.class) {
      return typed("string");
    } else if (type == Instant.class) {
      return typed("string").put("format", "date-time");
    } else if (type == boolean.class || type == Boolean.class) {
      return typed("boolean");
    } else if (type == int.class || type == Integer.class) {
      return typed("integer").put("format", "int32");
    } else if (type == long.class || type == Long.class) {
      return typed("integer").put("format", "int64");
    } else if (type == double.class) {
      return typed("number");
    }
    throw new IllegalArgumentException("no schema is known for " + type);
  }

  private static ObjectNode ofKubernetesType(Class<?> type) {
    if (type == Object.class) {
      return typed("object").put("x-kubernetes-preserve-unknown-fields", true);
    }
    if (type == Quantity.class) {
      return Json.object().put("x-kubernetes-int-or-string", true);
    }
    ObjectNode schema = Json.MAPPER.valueToTree(JsonSchema.from(type));
    if (type == PodTemplateSpec.class) {
      // fabric8 leaves out the metadata of a root type, which it takes for a whole resource.
      schema.withObjectProperty("properties").set("metadata", ofKubernetesType(ObjectMeta.class));
    }
    trim(schema);
    if (type == PodTemplateSpec.class) {
      PodTemplateMarkers.addTo(schema);
    }
    return schema;
  }

  /**
   * Reduces embedded metadata to the fields that a template can set, and drops each {@code anyOf}
   * that only repeats {@code x-kubernetes-int-or-string}.
   */
  private static void trim(JsonNode node) {
    if (node.path("properties").path("metadata").path("properties") instanceof ObjectNode fields) {
      fields.retain("annotations", "finalizers", "labels", "name", "namespace");
    }
    if (node instanceof ObjectNode schema && schema.has("x-kubernetes-int-or-string")) {
      schema.remove("anyOf");
    }
    node.forEach(SchemaGenerator::trim);
  }

  static ObjectNode typed(String type) {
    return Json.object().put("type", type);
  }
}
