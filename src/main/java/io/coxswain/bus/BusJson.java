package io.coxswain.bus;

import io.coxswain.text.Json;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import tools.jackson.databind.JsonNode;

/** Converts the HTTP API's JSON for the bus. */
final class BusJson {
  private BusJson() {}

  /**
   * Converts a job or a page of jobs, and leaves out their results. A result is a termination
   * message, which can hold log text, and the bus cannot tell who its callers are.
   */
  static JsonObject of(JsonNode view) {
    JsonObject message = new JsonObject(Json.write(view));
    hideResult(message);
    message.getJsonArray("items", new JsonArray()).forEach(job -> hideResult((JsonObject) job));
    return message;
  }

  private static void hideResult(JsonObject job) {
    if (job.containsKey("result")) {
      job.putNull("result");
    }
  }
}
