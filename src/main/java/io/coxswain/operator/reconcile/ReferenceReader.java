package io.coxswain.operator.reconcile;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.kube.Backoff;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.observed.ObjectReference;
import io.coxswain.model.observed.ReferenceLookup;
import io.coxswain.operator.OperatorContext;
import io.coxswain.text.Json;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads the object that one job refers to, until the job has a snapshot of it. It asks the API
 * server and no cache, so a job that is applied together with that object gets the new version. The
 * operator's event loop owns it.
 */
final class ReferenceReader {
  /** The snapshot is part of every status write. */
  private static final int MAX_SNAPSHOT_BYTES = 256 << 10;

  private final OperatorContext operator;
  private final Runnable wake;
  private final Backoff backoff = new Backoff();
  private @Nullable ObjectReference lastRead;
  private ReferenceLookup lookup = ReferenceLookup.NONE;
  private boolean reading;

  ReferenceReader(OperatorContext operator, Runnable wake) {
    this.operator = operator;
    this.wake = wake;
  }

  /** Starts a read if one is due, and returns whether one is under way. Its end wakes the job. */
  boolean readIfDue(Job job) {
    ObjectReference awaited = job.isFinished() ? null : job.spec().awaited();
    if (!Objects.equals(awaited, lastRead)) {
      lookup = ReferenceLookup.NONE;
      backoff.reset();
    }
    if (awaited != null
        && !reading
        && !lookup.isFound()
        && !operator.now().isBefore(backoff.retryAt())) {
      read(job.id(), awaited);
    }
    return reading;
  }

  ReferenceLookup lookup() {
    return lookup;
  }

  private void read(JobId job, ObjectReference object) {
    reading = true;
    lastRead = object;
    operator
        .queue()
        .send(
            job.key(),
            FairRequestQueue.Priority.BULK,
            ApiRequest.get(ApiPaths.object(object.kind(), object.namespace(), object.name())))
        .onComplete(
            result -> {
              reading = false;
              if (result.succeeded() && result.result().wasSent()) {
                lookup = lookupOf(object, result.result());
              }
              wake.run();
            });
  }

  private ReferenceLookup lookupOf(ObjectReference object, ApiResponse response) {
    if (!response.ok()) {
      return unavailable(object, response.notFound() ? "" : response.message());
    }
    JsonNode spec = response.json().path("spec");
    String snapshot = spec.isObject() ? Json.write(spec) : "{}";
    return snapshot.getBytes(UTF_8).length > MAX_SNAPSHOT_BYTES
        ? unavailable(object, "its spec takes more than 256 KiB; move data to a volume or an image")
        : ReferenceLookup.found(object, snapshot);
  }

  private ReferenceLookup unavailable(ObjectReference object, String problem) {
    backoff.failed(operator.now());
    return ReferenceLookup.unavailable(object, problem, backoff.retryAt());
  }
}
