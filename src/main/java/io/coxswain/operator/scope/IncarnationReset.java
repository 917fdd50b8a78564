package io.coxswain.operator.scope;

import io.coxswain.kube.Backoff;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.kube.queue.FairRequestQueue.Priority;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.JobKey;
import io.coxswain.model.Labels;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.operator.OperatorContext;
import io.coxswain.text.Json;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ArrayNode;

/**
 * Renumbers the pods of a job that comes back from Kubeflow Training Operator.
 *
 * <p>That operator drops {@code status.coxswain} with its first status write, so the job's attempts
 * count from 0 again. Pods from before keep their higher {@link PodIncarnation}. A restart would
 * not retire such a pod, and its failure would be counted again in every pass. So the job gets no
 * reconciler until those pods are annotated as the first. The operator's event loop owns this
 * class.
 */
public final class IncarnationReset {
  private static final Logger LOG = LoggerFactory.getLogger(IncarnationReset.class);
  private static final FieldFilter VERSIONS = FieldFilter.of("items.metadata.resourceVersion");

  private final OperatorContext operator;
  private final Predicate<JobKey> owned;
  private final Set<JobKey> inProgress = new HashSet<>();

  public IncarnationReset(OperatorContext operator, Predicate<JobKey> owned) {
    this.operator = operator;
    this.owned = owned;
  }

  /**
   * Returns whether a job may be reconciled. If not, it starts to renumber the pods, and their
   * watch events then wake the job.
   */
  public boolean admits(JobKey job) {
    if (podsAhead(job).isEmpty()) {
      return true;
    }
    if (inProgress.add(job)) {
      reset(job, new Backoff());
    }
    return false;
  }

  private List<ObservedPod> podsAhead(JobKey key) {
    Job job = operator.cache().job(key).orElse(null);
    if (job == null || job.status().coxswain() != null || job.isFinished() || job.isUnmanaged()) {
      return List.of();
    }
    return operator.cache().children(key).stream()
        .filter(child -> child.owner().equals(job.id().uid()))
        .flatMap(child -> child instanceof ObservedPod pod ? Stream.of(pod) : Stream.empty())
        .filter(pod -> !pod.gone() && !pod.incarnation().equals(PodIncarnation.FIRST))
        .toList();
  }

  /** Repeats until the cache shows no such pod, or the job is no longer this replica's. */
  private void reset(JobKey key, Backoff backoff) {
    List<ObservedPod> pods = podsAhead(key);
    if (pods.isEmpty() || !owned.test(key)) {
      inProgress.remove(key);
      return;
    }
    Job job = operator.cache().job(key).orElseThrow();
    boolean isFirstTry = backoff.failed(operator.now());
    if (isFirstTry) {
      LOG.info("{} has lost its status.coxswain, so its attempts count from 0 again", job.id());
    }
    isCurrent(job)
        .compose(
            current ->
                current
                    ? Future.all(pods.stream().map(pod -> renumber(job.id(), pod)).toList())
                    : Future.succeededFuture())
        .onComplete(
            unused ->
                operator
                    .timers()
                    .after(
                        Duration.between(operator.now(), backoff.retryAt()),
                        () -> reset(key, backoff)));
  }

  /** The watch on jobs may merely lag behind the one on pods, and then the numbers are right. */
  private Future<Boolean> isCurrent(Job job) {
    JobId id = job.id();
    String path =
        ApiPaths.collection(id.kind(), id.namespace())
            + "?fieldSelector="
            + ApiPaths.encode("metadata.name=" + id.name());
    return send(id, ApiRequest.get(path).metadataListOnly())
        .map(
            response ->
                ApiPaths.versionOf(response.json(VERSIONS).at("/items/0")) == job.version());
  }

  private Future<ApiResponse> renumber(JobId job, ObservedPod pod) {
    ArrayNode patch = Json.MAPPER.createArrayNode();
    patch.addObject().put("op", "test").put("path", "/metadata/uid").put("value", pod.uid());
    patch
        .addObject()
        .put("op", "add")
        .put("path", "/metadata/annotations/" + Labels.INCARNATION.replace("/", "~1"))
        .put("value", PodIncarnation.FIRST.toString());
    String path = ApiPaths.object(ApiPaths.POD, job.namespace(), pod.name());
    return send(job, ApiRequest.patch(path, patch).metadataOnly());
  }

  private Future<ApiResponse> send(JobId job, ApiRequest request) {
    return operator
        .queue()
        .send(job.key(), Priority.URGENT, request)
        .onSuccess(
            response -> {
              if (response.wasSent() && !response.ok() && !response.notFound()) {
                LOG.warn(
                    "Cannot renumber the pods of {}; trying again: {}", job, response.message());
              }
            });
  }
}
