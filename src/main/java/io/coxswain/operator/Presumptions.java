package io.coxswain.operator;

import static java.util.stream.Collectors.toSet;

import io.coxswain.job.Child;
import io.coxswain.job.ChildKind;
import io.coxswain.job.JobId;
import io.coxswain.job.Labels;
import io.coxswain.kube.Backoff;
import io.coxswain.kube.ChildReader;
import io.coxswain.kube.Fields;
import io.coxswain.kube.Reply;
import io.coxswain.kube.Request;
import io.coxswain.kube.Resources;
import io.coxswain.kube.WriteWindow;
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
final class Presumptions {
  private final Engine engine;
  private final JobId job;
  private final Backoff doubt = new Backoff();

  Presumptions(Engine engine, JobId job) {
    this.engine = engine;
    this.job = job;
  }

  Future<Boolean> hold(Plan plan, List<Child> known) {
    if (plan.presumedGone().isEmpty() && !plan.presumesNoOtherPods()) {
      doubt.reset();
      return Future.succeededFuture(true);
    }
    if (engine.now().isBefore(doubt.retryAt())) {
      return Future.succeededFuture(false);
    }
    Set<String> uids = known.stream().map(Child::uid).collect(toSet());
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
                doubt.failed(engine.now());
              }
            });
  }

  /** When to ask again, unless the watch settles the matter first. */
  Instant retryAt() {
    return doubt.retryAt();
  }

  private Future<Boolean> isGone(String pod, Set<String> knownUids) {
    return ask(Request.get(Resources.object(ChildKind.POD.kind(), job.namespace(), pod))
            .metadataOnly())
        .map(reply -> reply.notFound() || (isReadable(reply) && !isNews(reply.json(), knownUids)));
  }

  private Future<Boolean> areAllKnown(Set<String> knownUids) {
    String path =
        Resources.collection(ChildKind.POD.kind(), job.namespace())
            + "?labelSelector="
            + Resources.encode(Labels.JOB + "=" + job.name());
    return ask(Request.get(path).metadataListOnly())
        .map(
            reply ->
                isReadable(reply)
                    && reply
                        .json()
                        .path("items")
                        .valueStream()
                        .noneMatch(pod -> isNews(pod, knownUids)));
  }

  private static boolean isReadable(Reply reply) {
    return reply.ok() && reply.json(Fields.IDENTITY).isObject();
  }

  private boolean isNews(JsonNode pod, Set<String> knownUids) {
    return ChildReader.read(ChildKind.POD, pod)
        .filter(found -> found.job().equals(job.key()) && !knownUids.contains(found.child().uid()))
        .isPresent();
  }

  private Future<Reply> ask(Request request) {
    return engine.window().send(job.key(), WriteWindow.Stage.UNDER_WAY, request);
  }
}
