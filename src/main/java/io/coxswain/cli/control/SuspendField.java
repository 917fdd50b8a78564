package io.coxswain.cli.control;

import io.coxswain.cli.client.JobName;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.kube.StartupException;
import io.coxswain.model.Job;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.node.ObjectNode;

/** Changes the field that suspends a job. */
final class SuspendField {
  private static final String QUEUE_LABEL = "kueue.x-k8s.io/queue-name";

  private SuspendField() {}

  static JobPatch.Change set(Job job, boolean suspend) {
    if (job.labels().containsKey(QUEUE_LABEL)) {
      // Kueue would set the field back at once, after the job had lost its pods or passed the
      // queue.
      throw new StartupException(
          "Kueue decides when %s runs; set spec.active of its Workload to %s instead"
              .formatted(JobName.title(job.id()), !suspend));
    }
    ObjectNode fields = Json.object();
    if (job.runPolicy().suspend() == suspend) {
      return new JobPatch.Change(fields, suspend ? "is suspended already" : "is not suspended");
    }
    JsonPointer field = pointerOf(job.id().kind());
    fields.withObject(field.head()).put(field.last().getMatchingProperty(), suspend);
    return new JobPatch.Change(fields, suspend ? "was suspended" : "was resumed");
  }

  static void removeFrom(ObjectNode manifest, ResourceKind kind) {
    JsonPointer field = pointerOf(kind);
    if (manifest.at(field.head()) instanceof ObjectNode parent) {
      parent.remove(field.last().getMatchingProperty());
    }
  }

  private static JsonPointer pointerOf(ResourceKind kind) {
    return JsonPointer.compile(
        "/" + FrameworkRegistry.of(kind).runPolicyPath().replace('.', '/') + "/suspend");
  }
}
