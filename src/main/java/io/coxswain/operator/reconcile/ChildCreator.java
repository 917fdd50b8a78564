package io.coxswain.operator.reconcile;

import io.coxswain.cache.ChildDecoder;
import io.coxswain.cache.ChildDecoder.Found;
import io.coxswain.kube.Backoff;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.queue.FairRequestQueue.Stage;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.KubernetesEvent;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.CreateRefusal;
import io.coxswain.operator.OperatorContext;
import io.coxswain.plan.resources.ChildAction.Create;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates one job's children, and keeps the last refusal for the planner to explain. */
final class ChildCreator {
  private static final Logger LOG = LoggerFactory.getLogger(ChildCreator.class);

  private final OperatorContext operator;
  private final JobId job;
  private final Backoff backoff = new Backoff();
  private @Nullable CreateRefusal refusal;
  private long generation;

  /** What has come of one pass's creates so far. */
  private static final class Batch {
    final List<Create> made = new ArrayList<>();
    @Nullable CreateRefusal refusal;
    boolean withdrawn;

    boolean goesOn() {
      return refusal == null && !withdrawn;
    }
  }

  ChildCreator(OperatorContext operator, JobId job) {
    this.operator = operator;
    this.job = job;
  }

  /** The last refusal, unless an edit or the child's arrival has made it moot. */
  @Nullable CreateRefusal refusal(Job current, List<ChildResource> children) {
    CreateRefusal last = refusal;
    boolean edited = current.generation() != generation;
    generation = current.generation();
    if (last != null && (edited || children.stream().anyMatch(child -> settles(last, child)))) {
      clear();
    }
    return refusal;
  }

  /** What pods depend on comes first, then the pods, then what depends on them. */
  Future<Void> create(List<Create> creates, Stage stage) {
    if (creates.isEmpty()) {
      return Future.succeededFuture();
    }
    Batch batch = new Batch();
    return send(
            batch, creates, stage, kind -> kind != ChildKind.POD && kind != ChildKind.AUTOSCALER)
        .compose(
            unused ->
                send(
                    batch,
                    creates,
                    stage == Stage.STARTING && !batch.made.isEmpty() ? Stage.HALF_STARTED : stage,
                    ChildKind.POD::equals))
        .compose(unused -> send(batch, creates, Stage.UNDER_WAY, ChildKind.AUTOSCALER::equals))
        .onSuccess(unused -> conclude(batch));
  }

  private Future<Void> send(
      Batch batch, List<Create> creates, Stage stage, Predicate<ChildKind> kinds) {
    Stream<Create> chosen =
        batch.goesOn()
            ? creates.stream().filter(create -> kinds.test(create.kind()))
            : Stream.empty();
    return Future.all(chosen.map(create -> send(batch, create, stage)).toList()).mapEmpty();
  }

  private Future<Void> send(Batch batch, Create create, Stage stage) {
    String path =
        ApiPaths.collection(create.kind().kind(), job.namespace()) + "?fieldValidation=Ignore";
    return operator
        .queue()
        .send(job.key(), stage, ApiRequest.post(path, create.manifest()).metadataOnly())
        .compose(
            response -> {
              if (response.ok()) {
                batch.made.add(create);
                ChildDecoder.read(create.kind(), response.json(ChildDecoder.FIELDS))
                    .ifPresent(operator.cache()::remember);
              } else if (!response.wasSent()) {
                batch.withdrawn = true;
              } else if (response.conflict() || mayHaveLanded(response)) {
                return lookAtHolder(batch, create, response);
              } else {
                refuse(
                    batch,
                    isInvalid(response)
                        ? CreateRefusal.Cause.INVALID
                        : CreateRefusal.Cause.TRANSIENT,
                    create,
                    response);
              }
              return Future.succeededFuture();
            });
  }

  /**
   * The name may be held by this very create, whose reply was lost, or by a stranger. A pod's
   * status is left to the watch: seen ahead of its peers', its failure would pass for the first.
   */
  private Future<Void> lookAtHolder(Batch batch, Create create, ApiResponse doubtful) {
    return operator
        .queue()
        .send(
            job.key(),
            Stage.UNDER_WAY,
            ApiRequest.get(ApiPaths.object(create.kind().kind(), job.namespace(), create.name()))
                .metadataOnly())
        .onSuccess(
            response -> {
              Optional<Found> holder =
                  response.ok()
                      ? ChildDecoder.read(create.kind(), response.json())
                          .filter(found -> found.job().equals(job.key()))
                      : Optional.empty();
              holder.ifPresent(operator.cache()::remember);
              if (holder.filter(found -> operator.cache().holds(found.child().uid())).isEmpty()) {
                refuse(
                    batch,
                    response.ok() && holder.isEmpty()
                        ? CreateRefusal.Cause.NAME_TAKEN
                        : CreateRefusal.Cause.TRANSIENT,
                    create,
                    doubtful);
              }
            })
        .mapEmpty();
  }

  /** A server that times out on etcd answers 500, and a gateway 502 or 504, whatever was stored. */
  private static boolean mayHaveLanded(ApiResponse response) {
    return List.of(ApiResponse.NO_ANSWER, 500, 502, 504).contains(response.code());
  }

  /** A policy may refuse with 422 too, and a policy can change. */
  private static boolean isInvalid(ApiResponse response) {
    String words = response.words();
    boolean malformed =
        response.code() == 422
            || response.code() == 413
            || (response.code() == 400 && words.contains("cannot be handled as"));
    return malformed && !words.contains("denied request") && !words.contains("denied the request");
  }

  /** Replies come in any order. Keeping the first name keeps the job's message from changing. */
  private static void refuse(
      Batch batch, CreateRefusal.Cause cause, Create create, ApiResponse response) {
    if (batch.refusal == null || create.name().compareTo(batch.refusal.name()) < 0) {
      batch.refusal =
          new CreateRefusal(cause, create.kind(), create.name(), response.words(), Instant.EPOCH);
    }
  }

  private void conclude(Batch batch) {
    WriteBatchEvents.of("Create", batch.made).forEach(event -> operator.recordEvent(job, event));
    CreateRefusal refused = batch.refusal;
    if (refused == null) {
      if (!batch.withdrawn) {
        clear();
      }
      return;
    }
    if (backoff.failed(operator.now())) {
      LOG.warn("{}: {}", job, refused);
      operator.recordEvent(
          job,
          KubernetesEvent.warning(
              "FailedCreate" + refused.kind().kind().name(), refused.toString()));
    }
    refusal =
        new CreateRefusal(
            refused.cause(), refused.kind(), refused.name(), refused.message(), backoff.retryAt());
  }

  private boolean settles(CreateRefusal refused, ChildResource child) {
    return child.kind() == refused.kind()
        && child.name().equals(refused.name())
        && child.owner().equals(job.uid())
        && !child.isDeleting();
  }

  private void clear() {
    refusal = null;
    backoff.reset();
  }
}
