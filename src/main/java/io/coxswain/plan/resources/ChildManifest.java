package io.coxswain.plan.resources;

import io.coxswain.model.ChildKind;
import io.coxswain.model.DesiredResource;
import io.coxswain.model.JobId;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.text.Json;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds what every child of a job has: a name, labels, and an owner reference to the job. */
public final class ChildManifest {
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

  /** Builds a dependent resource that a kind has declared. Our labels win over its own. */
  public static ObjectNode of(JobId job, DesiredResource resource, Predicate<Replica> running) {
    ObjectNode body = resource.body().of(running);
    ObjectNode labels = Json.object();
    body.at("/metadata/labels").forEachEntry(labels::set);
    ObjectNode child = of(job, resource.kind(), resource.name(), labels.setAll(Labels.of(job)));
    ObjectNode metadata = child.withObjectProperty("metadata");
    body.at("/metadata/annotations")
        .forEachEntry((name, value) -> metadata.withObjectProperty("annotations").set(name, value));
    metadata.set("ownerReferences", ownerReferences(resource.owners(job)));
    return child.setAll(body).set("metadata", metadata);
  }

  static JsonNode ownerReferences(JobId job) {
    return ownerReferences(List.of(job));
  }

  private static JsonNode ownerReferences(List<JobId> owners) {
    ArrayNode references = Json.MAPPER.createArrayNode();
    for (JobId job : owners) {
      references
          .addObject()
          .put("apiVersion", job.kind().apiVersion())
          .put("kind", job.kind().name())
          .put("name", job.name())
          .put("uid", job.uid())
          .put("controller", true)
          .put("blockOwnerDeletion", true);
    }
    return references;
  }
}
