package io.coxswain.cli.check;

import io.coxswain.cli.manifest.Manifest;
import io.coxswain.text.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the API server would say to a request that creates an object. */
final class AdmissionCheck {
  /** etcd's limit by default. The API server's own limit on a request is twice that. */
  static final int MOST_BYTES = 1536 << 10;

  private AdmissionCheck() {}

  /** Returns the object as it would be stored, if it finds no problem. */
  static ObjectNode admit(
      Manifest manifest, JsonNode schema, boolean isJob, ProblemCollector problems) {
    ObjectNode object = manifest.asNewObject();
    int bytes = Json.MAPPER.writeValueAsBytes(object).length;
    if (bytes > MOST_BYTES) {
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
