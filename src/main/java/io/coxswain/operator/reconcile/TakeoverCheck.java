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
 * Keeps a job's new owner from acting on a version that the old owner has since replaced. The
 * server refuses a stale status write, but nothing in a create says which version it was planned
 * from: it could run a replica again that has succeeded, or start a job that has ended.
 *
 * <p>So the server is asked before the first action. Its answer also tells how far that kind had
 * got, and a job whose version is later than that needs no asking. The event loop owns this.
 */
public final class TakeoverCheck {
  /** Usually the watch brings the newer version, and wakes the job, long before. */
  static final Duration ASK_AGAIN = Duration.ofSeconds(1);

  private static final FieldFilter VERSIONS = FieldFilter.of("items.metadata.resourceVersion");

  /** What is known since shards last came to this replica. */
  private record Knowledge(Map<ResourceKind, Long> versionsThen, Set<String> confirmedUids) {}

  private @Nullable Knowledge known;

  public void begin() {
    known = new Knowledge(new HashMap<>(), new HashSet<>());
  }

  /** Whether this version of a job is known to hold all that its earlier owners stored. */
  Future<Boolean> isCaughtUp(Job job, FairRequestQueue<JobKey> queue) {
    JobId id = job.id();
    Knowledge since = known;
    if (since == null
        || job.version() > since.versionsThen().getOrDefault(id.kind(), Long.MAX_VALUE)
        || since.confirmedUids().contains(id.uid())) {
      return Future.succeededFuture(true);
    }
    String path =
        ApiPaths.collection(id.kind(), id.namespace())
            + "?fieldSelector="
            + ApiPaths.encode("metadata.name=" + id.name());
    return queue
        .send(id.key(), FairRequestQueue.Stage.UNDER_WAY, ApiRequest.get(path))
        .map(response -> response.ok() && confirms(response.json(VERSIONS), job, since));
  }

  private static boolean confirms(JsonNode list, Job job, Knowledge since) {
    if (ApiPaths.versionOf(list) != 0) {
      since.versionsThen().putIfAbsent(job.id().kind(), ApiPaths.versionOf(list));
    }
    boolean current = ApiPaths.versionOf(list.path("items").path(0)) == job.version();
    if (current) {
      since.confirmedUids().add(job.id().uid());
    }
    return current;
  }
}
