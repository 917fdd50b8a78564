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
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.operator.OperatorContext;
import io.coxswain.plan.Plan;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Confirms with the API server that pods are really absent, before a plan that relies on their
 * absence is carried out. Another process, or a create whose response was lost, may have made a pod
 * that the cache does not show yet. The operator's event loop owns it.
 */
final class PodAbsenceCheck {
  private final OperatorContext operator;
  private final JobId job;
  private final Backoff backoff = new Backoff();

  PodAbsenceCheck(OperatorContext operator, JobId job) {
    this.operator = operator;
    this.job = job;
  }

  /** Returns whether the server agrees with every absence that the plan relies on. */
  Future<Boolean> confirm(Plan plan, List<ChildResource> known) {
    if (plan.podsToConfirmGone().isEmpty() && !plan.mustConfirmNoOldPods()) {
      backoff.reset();
      return Future.succeededFuture(true);
    }
    if (operator.now().isBefore(backoff.retryAt())) {
      return Future.succeededFuture(false);
    }
    Set<String> pods = known.stream().map(PodAbsenceCheck::identityOf).collect(toSet());
    List<Future<Boolean>> answers = new ArrayList<>();
    plan.podsToConfirmGone().forEach(pod -> answers.add(isGone(pod, pods)));
    if (plan.mustConfirmNoOldPods()) {
      answers.add(areAllKnown(pods));
    }
    return Future.all(answers)
        .map(unused -> answers.stream().allMatch(Future::result))
        .onSuccess(
            confirmed -> {
              if (!confirmed) {
                backoff.failed(operator.now());
              }
            });
  }

  /** Returns when to ask again, unless a watch event settles the question first. */
  Instant retryAt() {
    return backoff.retryAt();
  }

  private Future<Boolean> isGone(String pod, Set<String> known) {
    return send(ApiRequest.get(ApiPaths.object(ChildKind.POD.kind(), job.namespace(), pod))
            .metadataOnly())
        .map(
            response ->
                response.notFound()
                    || (isReadable(response) && !isUnknownPodOfJob(response.json(), known)));
  }

  private Future<Boolean> areAllKnown(Set<String> known) {
    String path =
        ApiPaths.collection(ChildKind.POD.kind(), job.namespace())
            + "?labelSelector="
            + ApiPaths.encode(Labels.JOB + "=" + job.name());
    return send(ApiRequest.get(path).metadataListOnly())
        .map(
            response ->
                isReadable(response)
                    && response
                        .json()
                        .path("items")
                        .valueStream()
                        .noneMatch(pod -> isUnknownPodOfJob(pod, known)));
  }

  private static boolean isReadable(ApiResponse response) {
    return response.ok() && response.json(FieldFilter.IDENTITY).isObject();
  }

  private boolean isUnknownPodOfJob(JsonNode pod, Set<String> known) {
    return ChildDecoder.read(ChildKind.POD, pod)
        .filter(
            found -> found.job().equals(job.key()) && !known.contains(identityOf(found.child())))
        .isPresent();
  }

  /** A pod that has joined another attempt counts as another pod. */
  private static String identityOf(ChildResource child) {
    return child instanceof ObservedPod pod ? pod.uid() + "/" + pod.incarnation() : child.uid();
  }

  private Future<ApiResponse> send(ApiRequest request) {
    return operator.queue().send(job.key(), FairRequestQueue.Priority.URGENT, request);
  }
}
