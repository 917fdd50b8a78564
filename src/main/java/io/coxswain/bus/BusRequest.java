package io.coxswain.bus;

import io.coxswain.bus.BusAddress.Failure;
import io.coxswain.history.store.JobSelection;
import io.coxswain.model.JobKey;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Choices;
import io.coxswain.view.BadParameterException;
import io.coxswain.view.JobFilter;
import io.coxswain.view.JobQuery;
import io.coxswain.view.history.HistoryParameters;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed and validated request from the clustered event bus or the TCP bridge. */
sealed interface BusRequest {
  int MAX_BYTES = 4096;

  /**
   * Shorter than Vert.x's default send timeout of 30 s, so that the sender still gets our reply.
   */
  int DEFAULT_WAIT_SECONDS = 25;

  int MAX_WAIT_SECONDS = 3600;

  record GetJob(JobKey job) implements BusRequest {}

  record ListJobs(JobQuery query) implements BusRequest {}

  record ReadOutcomes(JobSelection jobs, String cursor, int limit) implements BusRequest {}

  /** Waits for a job to finish. An empty UID matches any job with that name. */
  record WaitForJob(JobKey job, String uid, Duration timeout) implements BusRequest {}

  /**
   * If the request is invalid, throws the {@link io.vertx.core.eventbus.ReplyException} to reply
   * with.
   */
  static BusRequest parse(BusAddress address, @Nullable Object body) {
    try {
      Map<String, String> fields = fieldsOf(address, body == null ? new JsonObject() : body);
      return switch (address) {
        case GET -> new GetJob(keyOf(fields));
        case LIST -> new ListJobs(JobQuery.parse(fields));
        case WAIT ->
            new WaitForJob(keyOf(fields), fields.getOrDefault("uid", ""), timeoutOf(fields));
        case OUTCOMES -> {
          HistoryParameters feed = new HistoryParameters(fields);
          yield new ReadOutcomes(feed.selection(null), feed.outcomeCursor(), feed.limit());
        }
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
    if (object.toBuffer().length() > MAX_BYTES) {
      throw Failure.TOO_LARGE.because("a request may have at most " + MAX_BYTES + " bytes");
    }
    Map<String, String> fields = new HashMap<>();
    for (Map.Entry<String, Object> field : object) {
      Object value = field.getValue();
      if (!address.fields().contains(field.getKey())) {
        throw new BadParameterException(
            "a field", field.getKey(), "use " + Choices.anyOf(address.fields()));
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
    if (!text.matches("[1-9]\\d{0,8}") || Integer.parseInt(text) > MAX_WAIT_SECONDS) {
      throw new BadParameterException(
          "timeoutSeconds", text, "write a whole number from 1 to " + MAX_WAIT_SECONDS);
    }
    return Duration.ofSeconds(Integer.parseInt(text));
  }
}
