package io.coxswain.operator.reconcile;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.JobKey;
import io.coxswain.model.ResourceKind;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Keeps a job's new owner from acting on a version that the previous owner has since replaced. The
 * server refuses an outdated status write, but a create does not say which version of the job it
 * was planned from. It could run a replica again that has succeeded, or start a job that has ended.
 *
 * <p>So after a takeover, the job is read from the server before its first action. The response
 * also gives the resourceVersion that the job's kind has reached, and a job with a later version
 * than that needs no check. The operator's event loop owns this class.
 */
public final class TakeoverCheck {
  /**
   * When to check again. Usually the watch brings the newer version and wakes the job long before.
   */
  static final Duration RETRY_INTERVAL = Duration.ofSeconds(1);

  private static final FieldFilter VERSIONS = FieldFilter.of("items.metadata.resourceVersion");

  /** What has been learnt since this replica last took shards over. */
  private record Takeover(Map<ResourceKind, Long> listVersions, Set<String> confirmedUids) {}

  private @Nullable Takeover latest;

  /** Starts over, because this replica has just taken shards over. */
  public void begin() {
    latest = new Takeover(new HashMap<>(), new HashSet<>());
  }

  /** Returns whether this version of a job is known to have all that earlier owners stored. */
  Future<Boolean> isCaughtUp(Job job, FairRequestQueue<JobKey> queue) {
    JobId id = job.id();
    Takeover takeover = latest;
    if (takeover == null
        || job.version() > takeover.listVersions().getOrDefault(id.kind(), Long.MAX_VALUE)
        || takeover.confirmedUids().contains(id.uid())) {
      return Future.succeededFuture(true);
    }
    String path =
        ApiPaths.collection(id.kind(), id.namespace())
            + "?fieldSelector="
            + ApiPaths.encode("metadata.name=" + id.name());
    return queue
        .send(id.key(), FairRequestQueue.Priority.URGENT, ApiRequest.get(path))
        .map(response -> response.ok() && confirms(response.json(VERSIONS), job, takeover));
  }

  private static boolean confirms(JsonNode list, Job job, Takeover takeover) {
    if (ApiPaths.versionOf(list) != 0) {
      takeover.listVersions().putIfAbsent(job.id().kind(), ApiPaths.versionOf(list));
    }
    boolean current = ApiPaths.versionOf(list.path("items").path(0)) == job.version();
    if (current) {
      takeover.confirmedUids().add(job.id().uid());
    }
    return current;
  }
}
