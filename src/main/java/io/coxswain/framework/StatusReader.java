package io.coxswain.framework;

import io.coxswain.model.SpecWarning;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.ReplicaIndexSet;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads a stored status, which another program may have written. A field that cannot be read is
 * dropped and the others are kept, so the job continues, and the next status write repairs the
 * field. An instance lives for one call of {@link #read}.
 */
final class StatusReader {
  private static final int MAX_FIELDS_IN_WARNING = 3;

  /** After this many bad entries in one list or map, its remaining entries are dropped unread. */
  private static final int MAX_BAD_ENTRIES = 20;

  private static final ClassValue<List<RecordComponent>> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected List<RecordComponent> computeValue(Class<?> type) {
          return List.of(type.getRecordComponents());
        }
      };

  /** The status, with a warning if any part of it was dropped. */
  record Result(JobStatus status, Optional<SpecWarning> warning) {}

  private final List<String> badFields = new ArrayList<>();

  private StatusReader() {}

  static Result read(JsonNode stored) {
    StatusReader reader = new StatusReader();
    JsonNode status = stored.deepCopy();
    boolean readable = reader.repair(status, JobStatus.class, "status");
    return new Result(
        Json.read(readable ? status : Json.object(), JobStatus.class), reader.warning());
  }

  private Optional<SpecWarning> warning() {
    if (badFields.isEmpty()) {
      return Optional.empty();
    }
    String named =
        String.join(", ", badFields.subList(0, Math.min(badFields.size(), MAX_FIELDS_IN_WARNING)));
    return Optional.of(
        new SpecWarning(
            "InvalidStatus",
            "%s%s could not be read and was reset; the job carries on from the rest of its status"
                .formatted(named, badFields.size() > MAX_FIELDS_IN_WARNING ? " and more" : "")));
  }

  /** Removes the unreadable parts of a value. Returns false if the whole value must be dropped. */
  private boolean repair(JsonNode value, Type type, String path) {
    boolean readable;
    if (value.isMissingNode() || value.isNull()) {
      readable = true;
    } else if (type instanceof ParameterizedType collection) {
      readable = repairCollection(value, collection, path);
    } else if (type instanceof Class<?> model
        && model.isRecord()
        && model != ReplicaIndexSet.class) {
      readable = value instanceof ObjectNode object && repairRecord(object, model, path);
    } else {
      readable = isReadable(value, (Class<?>) type);
    }
    if (!readable) {
      badFields.add(MessageText.head(path, 120));
    }
    return readable;
  }

  private boolean repairRecord(ObjectNode object, Class<?> model, String path) {
    for (RecordComponent field : COMPONENTS.get(model)) {
      String name = field.getName();
      if (!repair(object.path(name), field.getGenericType(), path + "." + name)) {
        object.remove(name);
      }
      // A required time has no empty value to fall back on, unlike every other field.
      if (field.getType() == Instant.class
          && !object.hasNonNull(name)
          && !field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
        return false;
      }
    }
    return true;
  }

  private boolean repairCollection(JsonNode value, ParameterizedType type, String path) {
    boolean isMap = type.getRawType() == Map.class;
    if (isMap ? !value.isObject() : !value.isArray()) {
      return false;
    }
    Type element = type.getActualTypeArguments()[isMap ? 1 : 0];
    int tooMany = badFields.size() + MAX_BAD_ENTRIES;
    for (Iterator<JsonNode> entries = value.iterator(); entries.hasNext(); ) {
      JsonNode entry = entries.next();
      if (badFields.size() >= tooMany || !repair(entry, element, path + "[*]")) {
        entries.remove();
      }
    }
    return true;
  }

  /** Refuses negative numbers too, because every number in a status is a count or an index. */
  private static boolean isReadable(JsonNode value, Class<?> type) {
    if (type == String.class) {
      return value.isString();
    }
    if (type == int.class) {
      return value.isIntegralNumber() && value.canConvertToInt() && value.intValue() >= 0;
    }
    try {
      return Json.MAPPER.treeToValue(value, type) != null;
    } catch (JacksonException e) {
      return false;
    }
  }
}
