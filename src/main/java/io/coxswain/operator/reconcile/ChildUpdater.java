package io.coxswain.operator.reconcile;

import io.coxswain.kube.Backoff;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.model.JobId;
import io.coxswain.model.status.KubernetesEvent;
import io.coxswain.operator.OperatorContext;
import io.coxswain.plan.resources.ChildAction;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Deletes and updates one job's children. It remembers what it has done until the cache shows it,
 * so that no request is sent twice. The operator's event loop owns it.
 */
final class ChildUpdater {
  private static final Logger LOG = LoggerFactory.getLogger(ChildUpdater.class);

  private final OperatorContext operator;
  private final JobId job;
  private final Backoff backoff = new Backoff();
  private Set<ChildAction> done = Set.of();

  ChildUpdater(OperatorContext operator, JobId job) {
    this.operator = operator;
    this.job = job;
  }

  /** Returns those of a plan's deletes and updates that have not been made yet. */
  List<ChildAction> outstanding(List<ChildAction> planned) {
    // Once a write shows in the cache the planner stops asking for it, and it can be forgotten.
    if (!done.isEmpty()) {
      done = planned.stream().filter(done::contains).collect(Collectors.toCollection(HashSet::new));
    }
    return planned.stream()
        .filter(action -> !(action instanceof ChildAction.Create) && !done.contains(action))
        .toList();
  }

  Instant retryAt() {
    return backoff.retryAt();
  }

  Future<Void> apply(List<ChildAction> actions, boolean jobHasEnded) {
    if (actions.isEmpty()) {
      return Future.succeededFuture();
    }
    return mayAdopt(actions)
        .compose(
            confirmed -> {
              if (!confirmed) {
                backoff.failed(operator.now());
                return Future.succeededFuture();
              }
              return Future.all(
                      actions.stream()
                          .map(
                              action ->
                                  send(
                                      ChildRequestBuilder.of(
                                          job.namespace(), action, operator.now())))
                          .toList())
                  .onSuccess(all -> finishBatch(actions, all.list(), jobHasEnded))
                  .mapEmpty();
            });
  }

  private void finishBatch(
      List<ChildAction> actions, List<ApiResponse> responses, boolean jobHasEnded) {
    List<ChildAction> deleted = new ArrayList<>();
    KubernetesEvent failure = null;
    done = new HashSet<>(done);
    for (int index = 0; index < actions.size(); index++) {
      ChildAction action = actions.get(index);
      ApiResponse response = responses.get(index);
      boolean isDelete = action instanceof ChildAction.Delete;
      // A delete conflicts if another object has taken the name, which means that ours is gone. One
      // that names a version also does if there is a later one, for which a pass will plan anew.
      if (response.ok() || response.notFound() || (isDelete && response.conflict())) {
        done.add(action);
      } else if (response.wasSent() && failure == null) {
        String kind = action.kind().kind().name();
        failure =
            KubernetesEvent.warning(
                (isDelete ? "FailedDelete" : "FailedUpdate") + kind,
                "Cannot %s %s %s yet: %s"
                    .formatted(
                        isDelete ? "delete" : "update", kind, action.name(), response.message()));
      }
      if (response.ok() && isDelete) {
        deleted.add(action);
      }
    }
    recordDeleteEvents(deleted, jobHasEnded);
    if (failure == null) {
      backoff.reset();
    } else if (backoff.failed(operator.now())) {
      LOG.warn("{}: {}", job, failure.message());
      operator.recordEvent(job, failure);
    }
  }

  private void recordDeleteEvents(List<ChildAction> deleted, boolean jobHasEnded) {
    if (jobHasEnded
        && deleted.stream().anyMatch(action -> action.kind().kind().name().equals("PodGroup"))) {
      operator.recordEvent(
          job,
          KubernetesEvent.normal(
              "JobTerminated", "The job has ended, and gives up its place with the scheduler"));
    }
    WriteBatchEvents.of("Delete", deleted).forEach(event -> operator.recordEvent(job, event));
  }

  /**
   * Asks the server whether the job is still live, if any action is an adoption. While a job is
   * being deleted with {@code --cascade=orphan}, the cache may show its children as orphans before
   * it shows the deletion. Adopting them back would get them deleted with the job.
   */
  private Future<Boolean> mayAdopt(List<ChildAction> actions) {
    if (actions.stream().noneMatch(ChildAction.Adopt.class::isInstance)) {
      return Future.succeededFuture(true);
    }
    String path =
        ApiPaths.collection(job.kind(), job.namespace())
            + "?fieldSelector="
            + ApiPaths.encode("metadata.name=" + job.name());
    return send(ApiRequest.get(path).metadataListOnly())
        .map(response -> response.ok() && isLive(response.json().path("items").path(0)));
  }

  private boolean isLive(JsonNode stored) {
    return ApiPaths.uidOf(stored).equals(job.uid())
        && !stored.path("metadata").hasNonNull("deletionTimestamp");
  }

  private Future<ApiResponse> send(ApiRequest request) {
    return operator.queue().send(job.key(), FairRequestQueue.Priority.URGENT, request);
  }
}
