package io.coxswain.cli.status;

import io.coxswain.text.Json;
import io.coxswain.text.LogSanitizer;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Formats jobs as the HTTP API's JSON. A watch prints one event on each line. */
final class JsonStatusPrinter implements StatusPrinter {
  @Override
  public List<String> list(List<ObjectNode> summaries) {
    ObjectNode page = Json.object();
    page.putArray("items").addAll(summaries);
    return List.of(LogSanitizer.escapeJson(page.putNull("next").toPrettyString()));
  }

  @Override
  public List<String> details(JsonNode detail) {
    return List.of(LogSanitizer.escapeJson(detail.toPrettyString()));
  }

  @Override
  public List<String> changes(List<ObjectNode> changed, List<ObjectNode> deleted) {
    return Stream.concat(
            deleted.stream().map(job -> event(job, true)),
            changed.stream().map(job -> event(job, false)))
        .toList();
  }

  @Override
  public List<String> update(JsonNode detail, boolean deleted) {
    return List.of(event(detail, deleted));
  }

  private static String event(JsonNode job, boolean deleted) {
    return LogSanitizer.escapeJson(
        Json.write(Json.object().put("event", deleted ? "deleted" : "changed").set("job", job)));
  }
}
