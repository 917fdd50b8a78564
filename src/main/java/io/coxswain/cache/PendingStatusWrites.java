package io.coxswain.cache;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.Job;
import io.coxswain.model.status.JobStatus;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Holds the status writes that are in flight. In a burst their watch events usually arrive before
 * their responses, and recognising one is much cheaper than decoding its job again. The operator's
 * event loop owns it.
 */
public final class PendingStatusWrites {
  private record Write(Job job, JobStatus status, JsonNode json) {}

  private final Map<String, Write> byUid = new HashMap<>();

  /** Notes that a status is being written on top of this version of a job. */
  public void begin(Job job, JobStatus status, JsonNode json) {
    byUid.put(job.id().uid(), new Write(job, status, json));
  }

  public void end(Job job) {
    byUid.remove(job.id().uid());
  }

  /**
   * Returns the job that a write has produced, if that is what a watch event shows. A status write
   * changes nothing else, so the rest of the job is as it was.
   *
   * @param known the version that comes directly before the event's
   */
  Optional<Job> resultIn(JsonNode manifest, Job known) {
    return Optional.ofNullable(byUid.get(known.id().uid()))
        .filter(write -> write.job().version() == known.version())
        .filter(write -> known.generation() == manifest.at("/metadata/generation").asLong(0))
        .filter(write -> write.json().equals(manifest.path("status")))
        .map(write -> known.withStatus(write.status(), ApiPaths.versionOf(manifest)));
  }
}
