package io.coxswain.operator.reconcile;

import static java.util.stream.Collectors.toSet;

import io.coxswain.cache.ChildDecoder;
import io.coxswain.kube.Backoff;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.model.ChildKind;
import io.coxswain.model.JobId;
import io.coxswain.model.Labels;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.operator.OperatorContext;
import io.coxswain.plan.Plan;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Asks the server about what a plan concluded from a pod's absence. Another process, or a create
 * whose reply was lost, may have made a pod that our cache has yet to show.
 */
final class PodAbsenceCheck {
  private final OperatorContext operator;
  private final JobId job;
  private final Backoff doubt = new Backoff();

  PodAbsenceCheck(OperatorContext operator, JobId job) {
    this.operator = operator;
    this.job = job;
  }

  Future<Boolean> hold(Plan plan, List<ChildResource> known) {
    if (plan.presumedGone().isEmpty() && !plan.presumesNoOtherPods()) {
      doubt.reset();
      return Future.succeededFuture(true);
    }
    if (operator.now().isBefore(doubt.retryAt())) {
      return Future.succeededFuture(false);
    }
    Set<String> uids = known.stream().map(ChildResource::uid).collect(toSet());
    List<Future<Boolean>> answers = new ArrayList<>();
    plan.presumedGone().forEach(pod -> answers.add(isGone(pod, uids)));
    if (plan.presumesNoOtherPods()) {
      answers.add(areAllKnown(uids));
    }
    return Future.all(answers)
        .map(unused -> answers.stream().allMatch(Future::result))
        .onSuccess(
            hold -> {
              if (!hold) {
                doubt.failed(operator.now());
              }
            });
  }

  /** When to ask again, unless the watch settles the matter first. */
  Instant retryAt() {
    return doubt.retryAt();
  }

  private Future<Boolean> isGone(String pod, Set<String> knownUids) {
    return ask(ApiRequest.get(ApiPaths.object(ChildKind.POD.kind(), job.namespace(), pod))
            .metadataOnly())
        .map(
            response ->
                response.notFound()
                    || (isReadable(response) && !isNews(response.json(), knownUids)));
  }

  private Future<Boolean> areAllKnown(Set<String> knownUids) {
    String path =
        ApiPaths.collection(ChildKind.POD.kind(), job.namespace())
            + "?labelSelector="
            + ApiPaths.encode(Labels.JOB + "=" + job.name());
    return ask(ApiRequest.get(path).metadataListOnly())
        .map(
            response ->
                isReadable(response)
                    && response
                        .json()
                        .path("items")
                        .valueStream()
                        .noneMatch(pod -> isNews(pod, knownUids)));
  }

  private static boolean isReadable(ApiResponse response) {
    return response.ok() && response.json(FieldFilter.IDENTITY).isObject();
  }

  private boolean isNews(JsonNode pod, Set<String> knownUids) {
    return ChildDecoder.read(ChildKind.POD, pod)
        .filter(found -> found.job().equals(job.key()) && !knownUids.contains(found.child().uid()))
        .isPresent();
  }

  private Future<ApiResponse> ask(ApiRequest request) {
    return operator.queue().send(job.key(), FairRequestQueue.Stage.UNDER_WAY, request);
  }
}
