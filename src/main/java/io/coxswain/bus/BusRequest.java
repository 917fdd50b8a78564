package io.coxswain.bus;

import io.coxswain.bus.BusAddress.Failure;
import io.coxswain.model.JobKey;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Words;
import io.coxswain.view.BadParameterException;
import io.coxswain.view.JobFilter;
import io.coxswain.view.JobQuery;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request from the bus or the bridge, checked. */
sealed interface BusRequest {
  int LARGEST_BYTES = 4096;

  /** Under the 30 s for which a Vert.x sender waits unless told otherwise. */
  int DEFAULT_WAIT_SECONDS = 25;

  int LONGEST_WAIT_SECONDS = 3600;

  record Get(JobKey job) implements BusRequest {}

  record Page(JobQuery query) implements BusRequest {}

  /** The UID is empty for whichever job has the name. */
  record Wait(JobKey job, String uid, Duration timeout) implements BusRequest {}

  /** Throws {@link io.vertx.core.eventbus.ReplyException} with the reply for a bad request. */
  static BusRequest parse(BusAddress address, @Nullable Object body) {
    try {
      Map<String, String> fields = fieldsOf(address, body == null ? new JsonObject() : body);
      return switch (address) {
        case GET -> new Get(keyOf(fields));
        case LIST -> new Page(JobQuery.parse(fields));
        case WAIT -> new Wait(keyOf(fields), fields.getOrDefault("uid", ""), timeoutOf(fields));
        case EVENTS -> throw new IllegalArgumentException("events are not requests");
      };
    } catch (IllegalArgumentException e) {
      throw Failure.MALFORMED.because(String.valueOf(e.getMessage()));
    }
  }

  private static Map<String, String> fieldsOf(BusAddress address, Object body) {
    if (!(body instanceof JsonObject object)) {
      throw new IllegalArgumentException("the body must be a JSON object");
    }
    if (object.toBuffer().length() > LARGEST_BYTES) {
      throw Failure.TOO_LARGE.because("a request may have at most " + LARGEST_BYTES + " bytes");
    }
    Map<String, String> fields = new HashMap<>();
    for (Map.Entry<String, Object> field : object) {
      Object value = field.getValue();
      if (!address.fields().contains(field.getKey())) {
        throw new BadParameterException(
            "a field", field.getKey(), "use " + Words.anyOf(address.fields()));
      } else if (value instanceof String || value instanceof Number) {
        fields.put(field.getKey(), value.toString());
      } else if (value != null) {
        throw new BadParameterException(
            field.getKey(), value.toString(), "use a string or a number");
      }
    }
    return fields;
  }

  private static JobKey keyOf(Map<String, String> fields) {
    ResourceKind kind = JobFilter.kindNamed(required(fields, "kind"));
    return new JobKey(kind.singular(), required(fields, "namespace"), required(fields, "name"));
  }

  private static String required(Map<String, String> fields, String name) {
    String value = fields.getOrDefault(name, "");
    if (value.isEmpty()) {
      throw new IllegalArgumentException(name + " is required");
    }
    return value;
  }

  private static Duration timeoutOf(Map<String, String> fields) {
    String text = fields.getOrDefault("timeoutSeconds", Integer.toString(DEFAULT_WAIT_SECONDS));
    if (!text.matches("[1-9]\\d{0,8}") || Integer.parseInt(text) > LONGEST_WAIT_SECONDS) {
      throw new BadParameterException(
          "timeoutSeconds", text, "write a whole number from 1 to " + LONGEST_WAIT_SECONDS);
    }
    return Duration.ofSeconds(Integer.parseInt(text));
  }
}
