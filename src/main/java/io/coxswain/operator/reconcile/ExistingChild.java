package io.coxswain.operator.reconcile;

import io.coxswain.cache.ChildDecoder;
import io.coxswain.model.ChildKind;
import io.coxswain.model.JobId;
import io.coxswain.text.Json;
import tools.jackson.databind.JsonNode;

/** Decides whether a job may use an object that has the name of a child which is created once. */
final class ExistingChild {
  private ExistingChild() {}

  /**
   * An object with no owner was left by an earlier job of this name, or made by a user. A user may
   * well supply a claim, but a Secret that is not ours must not be handed to the job's pods.
   */
  static boolean isUsableBy(JobId job, ChildKind kind, JsonNode object) {
    JsonNode metadata = object.path("metadata");
    if (metadata.hasNonNull("deletionTimestamp")) {
      return false;
    }
    JsonNode owners = metadata.path("ownerReferences");
    if (!owners.isEmpty()) {
      return owners.valueStream().anyMatch(owner -> Json.text(owner, "uid").equals(job.uid()));
    }
    return kind == ChildKind.CLAIM
        || ChildDecoder.read(kind, object)
            .filter(found -> found.job().equals(job.key()))
            .isPresent();
  }
}
