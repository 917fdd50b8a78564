package io.coxswain.operator;

import io.coxswain.model.JobId;
import io.coxswain.model.Labels;
import io.coxswain.model.status.KubernetesEvent;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.ThreadLocalRandom;
import tools.jackson.databind.node.ObjectNode;

/** Builds the manifest of a Kubernetes Event about a job. */
final class KubernetesEventManifest {
  private static final int MAX_MESSAGE_LENGTH = 1024;

  private KubernetesEventManifest() {}

  static ObjectNode of(JobId job, KubernetesEvent event, Instant time) {
    String seconds = time.truncatedTo(ChronoUnit.SECONDS).toString();
    ObjectNode manifest =
        Json.object()
            .put("apiVersion", "v1")
            .put("kind", "Event")
            .put("type", event.warning() ? "Warning" : "Normal")
            .put("reason", event.reason())
            .put("message", MessageText.head(event.message(), MAX_MESSAGE_LENGTH))
            .put("count", 1)
            .put("firstTimestamp", seconds)
            .put("lastTimestamp", seconds);
    // The name starts with the UID, because the job's name may be too long to take a suffix.
    manifest
        .putObject("metadata")
        .put("name", job.uid() + "." + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    manifest.putObject("source").put("component", Labels.operatorOf(job.kind()));
    manifest
        .putObject("involvedObject")
        .put("apiVersion", job.kind().apiVersion())
        .put("kind", job.kind().name())
        .put("namespace", job.namespace())
        .put("name", job.name())
        .put("uid", job.uid());
    return manifest;
  }
}
