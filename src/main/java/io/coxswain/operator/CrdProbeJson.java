package io.coxswain.operator;

import io.coxswain.model.status.ReplicaIndexSet;
import io.coxswain.text.Json;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds JSON that has every field of a record type, at every depth, with placeholder values. The
 * start-up checks send it to find out whether a CRD knows all those fields.
 */
final class CrdProbeJson {
  private CrdProbeJson() {}

  static JsonNode of(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      JsonNode element = of(arguments[arguments.length - 1]);
      return generic.getRawType().equals(Map.class)
          ? Json.object().set("key", element)
          : Json.MAPPER.createArrayNode().add(element);
    }
    // A ReplicaIndexSet is stored as a map, so its record components are not fields in the JSON.
    if (type instanceof Class<?> model
        && model.isRecord()
        && !model.equals(ReplicaIndexSet.class)) {
      ObjectNode object = Json.object();
      for (RecordComponent field : model.getRecordComponents()) {
        object.set(field.getName(), of(field.getGenericType()));
      }
      return object;
    }
    return Json.MAPPER.stringNode("");
  }
}
