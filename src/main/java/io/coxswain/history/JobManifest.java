package io.coxswain.history;

import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The part of a job that a user wrote, from which it can be created again. */
public final class JobManifest {
  /** It would double the size, and say nothing that the spec does not. */
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private JobManifest() {}

  /** The result shares its spec with the job's object, so neither may be changed. */
  public static ObjectNode of(ResourceKind kind, JsonNode job) {
    JsonNode source = job.path("metadata");
    ObjectNode manifest =
        Json.object().put("apiVersion", kind.apiVersion()).put("kind", kind.name());
    ObjectNode metadata =
        manifest
            .putObject("metadata")
            .put("name", Json.text(source, "name"))
            .put("namespace", Json.text(source, "namespace"));
    for (String field : List.of("labels", "annotations")) {
      ObjectNode entries = metadata.putObject(field);
      source.path(field).forEachEntry(entries::set);
      entries.remove(LAST_APPLIED);
    }
    return manifest.set("spec", job.has("spec") ? job.get("spec") : Json.object());
  }
}
