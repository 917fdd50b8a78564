package io.coxswain.cli.check;

import io.coxswain.cli.manifest.Manifest;
import io.coxswain.text.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Predicts whether the API server would accept a request to create an object. */
final class AdmissionCheck {
  /** etcd's default limit on a request. The API server's own limit is twice that. */
  private static final int MAX_BYTES = 1536 << 10;

  private AdmissionCheck() {}

  /**
   * Adds every problem to the collector. If there is none, the result is the object as it would be
   * stored.
   */
  static ObjectNode admit(
      Manifest manifest, JsonNode schema, boolean isJob, ProblemCollector problems) {
    ObjectNode object = manifest.asNewObject();
    int bytes = Json.MAPPER.writeValueAsBytes(object).length;
    if (bytes > MAX_BYTES) {
      problems.add(
          "",
          "it takes %d bytes as JSON, and a cluster stores 1.5 MiB".formatted(bytes),
          "move data to a volume or an image");
      return object;
    }
    new SchemaRules(problems).check(object, schema, "");
    if (problems.isEmpty()) {
      MetadataRules rules = new MetadataRules(problems);
      rules.checkObject(object.path("metadata"));
      if (isJob) {
        rules.checkJobName(object.path("metadata"));
      }
    }
    object.remove("status");
    return object;
  }
}
