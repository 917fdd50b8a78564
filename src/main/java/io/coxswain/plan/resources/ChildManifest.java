package io.coxswain.plan.resources;

import io.coxswain.model.ChildKind;
import io.coxswain.model.JobId;
import io.coxswain.text.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds what every child of a job has: a name, labels, and an owner reference to the job. */
final class ChildManifest {
  private ChildManifest() {}

  static ObjectNode of(JobId job, ChildKind kind, String name, ObjectNode labels) {
    ObjectNode child =
        Json.object().put("apiVersion", kind.kind().apiVersion()).put("kind", kind.kind().name());
    ObjectNode metadata =
        child.putObject("metadata").put("name", name).put("namespace", job.namespace());
    metadata.set("labels", labels);
    metadata.set("ownerReferences", ownerReferences(job));
    return child;
  }

  static JsonNode ownerReferences(JobId job) {
    ArrayNode references = Json.MAPPER.createArrayNode();
    references
        .addObject()
        .put("apiVersion", job.kind().apiVersion())
        .put("kind", job.kind().name())
        .put("name", job.name())
        .put("uid", job.uid())
        .put("controller", true)
        .put("blockOwnerDeletion", true);
    return references;
  }
}
