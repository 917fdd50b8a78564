package io.coxswain.cli.check;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.node.ObjectNode;

/**
 * Provides OpenAPI schemas. A job's comes from its bundled CRD, and a built-in kind's is derived
 * from fabric8's model class. It caches them, so only one thread may use it.
 */
final class OpenApiSchemas {
  private final Map<ResourceKind, JsonNode> jobSchemas = new HashMap<>();
  private final Map<Class<?>, JsonNode> modelSchemas = new HashMap<>();
  private final KubernetesSerialization models = new KubernetesSerialization();

  JsonNode ofJob(ResourceKind kind) {
    return jobSchemas.computeIfAbsent(kind, this::readCrd);
  }

  Optional<JsonNode> ofBuiltIn(String apiVersion, String kind) {
    Class<? extends KubernetesResource> model =
        models.getRegisteredKubernetesResource(apiVersion, kind);
    return Optional.ofNullable(model).map(this::ofType);
  }

  /** Reads a CRD's schema and adds that of {@code metadata}, which the API server has built in. */
  private JsonNode readCrd(ResourceKind kind) {
    JsonNode crd = ManifestReader.bundled(FrameworkRegistry.crdFileOf(kind)).get(0).body();
    JsonNode schema = crd.at("/spec/versions/0/schema/openAPIV3Schema");
    schema.withObjectProperty("properties").set("metadata", ofType(ObjectMeta.class));
    return schema;
  }

  private JsonNode ofType(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return generic.getRawType() == Map.class
          ? typed("object").set("additionalProperties", ofType(arguments[1]))
          : typed("array").set("items", ofType(arguments[0]));
    } else if (type == String.class) {
      return typed("string");
    } else if (type == Boolean.class) {
      return typed("boolean");
    } else if (type == Integer.class || type == Long.class) {
      return typed("integer").put("format", type == Long.class ? "int64" : "int32");
    }
    return type instanceof Class<?> model && isMadeOfFields(model) ? ofModel(model) : Json.object();
  }

  /**
   * Returns false for a type with its own deserializer, such as a quantity. Any value is accepted
   * for such a type.
   */
  private static boolean isMadeOfFields(Class<?> model) {
    JsonDeserialize reader = model.getAnnotation(JsonDeserialize.class);
    return reader != null
        && reader.using() == ValueDeserializer.None.class
        && Arrays.stream(model.getDeclaredFields())
            .anyMatch(field -> field.isAnnotationPresent(JsonProperty.class));
  }

  private JsonNode ofModel(Class<?> model) {
    JsonNode known = modelSchemas.get(model);
    if (known != null) {
      return known;
    }
    ObjectNode schema = typed("object");
    // The schema is cached before its fields are added, because a model can contain itself.
    modelSchemas.put(model, schema);
    ObjectNode properties = schema.putObject("properties");
    for (Field field : model.getDeclaredFields()) {
      JsonProperty property = field.getAnnotation(JsonProperty.class);
      if (property != null) {
        boolean isTime =
            field.getType() == String.class && property.value().matches("time|.+Timestamp");
        properties.set(
            property.value(),
            isTime ? typed("string").put("format", "date-time") : ofType(field.getGenericType()));
      }
    }
    return schema;
  }

  private static ObjectNode typed(String type) {
    return Json.object().put("type", type);
  }
}
