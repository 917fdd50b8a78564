package io.coxswain.operator.reconcile;

import io.coxswain.cache.ChildDecoder;
import io.coxswain.cache.ChildDecoder.DecodedChild;
import io.coxswain.kube.Backoff;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.queue.FairRequestQueue.Priority;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.CreateRefusal;
import io.coxswain.model.status.KubernetesEvent;
import io.coxswain.operator.JobWorker;
import io.coxswain.operator.OperatorContext;
import io.coxswain.plan.reason.PendingReason;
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

/**
 * Creates one job's children. It remembers the last create that the server refused, so that the
 * planner can explain it in the status. The operator's event loop owns it.
 */
final class ChildCreator {
  private static final Logger LOG = LoggerFactory.getLogger(ChildCreator.class);

  private final OperatorContext operator;
  private final JobWorker worker;
  private final JobId job;
  private final Backoff backoff = new Backoff();
  private @Nullable CreateRefusal refusal;
  private long generation;

  /** The results so far of the creates of one pass. */
  private static final class Batch {
    final List<Create> created = new ArrayList<>();
    @Nullable CreateRefusal refusal;
    boolean withdrawn;

    boolean mayContinue() {
      return refusal == null && !withdrawn;
    }
  }

  ChildCreator(OperatorContext operator, JobWorker worker, JobId job) {
    this.worker = worker;
    this.operator = operator;
    this.job = job;
  }

  /** Returns the last refusal, unless the job has been edited or the child has appeared since. */
  @Nullable CreateRefusal refusal(Job current, List<ChildResource> children) {
    CreateRefusal last = refusal;
    boolean edited = current.generation() != generation;
    generation = current.generation();
    if (last != null && (edited || children.stream().anyMatch(child -> resolves(last, child)))) {
      clear();
    }
    return refusal;
  }

  /**
   * Creates the children in three steps: what pods depend on, the pods, and the autoscaler that
   * depends on them. A step is skipped once a create has been refused or withdrawn.
   */
  Future<Void> create(List<Create> creates, Priority priority) {
    if (creates.isEmpty()) {
      return Future.succeededFuture();
    }
    Batch batch = new Batch();
    return send(batch, creates, priority, ChildKind::precedesPods)
        .compose(
            unused ->
                send(
                    batch,
                    creates,
                    priority == Priority.BULK && !batch.created.isEmpty()
                        ? Priority.BULK_CONTINUED
                        : priority,
                    ChildKind.POD::equals))
        .compose(unused -> send(batch, creates, Priority.URGENT, ChildKind.AUTOSCALER::equals))
        .onSuccess(unused -> finishBatch(batch, priority));
  }

  private Future<Void> send(
      Batch batch, List<Create> creates, Priority priority, Predicate<ChildKind> kinds) {
    Stream<Create> chosen =
        batch.mayContinue()
            ? creates.stream().filter(create -> kinds.test(create.kind()))
            : Stream.empty();
    return Future.all(chosen.map(create -> send(batch, create, priority)).toList()).mapEmpty();
  }

  private Future<Void> send(Batch batch, Create create, Priority priority) {
    return create.kind().isCreatedOnce()
        ? postIfAbsent(batch, create, priority)
        : post(batch, create, priority);
  }

  /** No watch shows these children, so the server is asked. Only their metadata is read. */
  private Future<Void> postIfAbsent(Batch batch, Create create, Priority priority) {
    return getMetadata(create, priority)
        .compose(
            response -> {
              if (response.notFound()) {
                return withKey(create).compose(ready -> post(batch, ready, priority));
              }
              if (!response.wasSent()) {
                batch.withdrawn = true;
              } else if (!response.ok()) {
                recordRefusal(batch, CreateRefusal.Cause.TRANSIENT, create, response);
              } else if (!ExistingChild.isUsableBy(job, create.kind(), response.json())) {
                recordRefusal(
                    batch, CreateRefusal.Cause.NAME_TAKEN, create, ApiResponse.of(409, ""));
              }
              return Future.succeededFuture();
            });
  }

  private Future<Create> withKey(Create create) {
    return create.kind() == ChildKind.SSH_KEY
        ? worker
            .run(job, () -> SshKeyPair.addTo(create.manifest().get()))
            .map(secret -> new Create(create.kind(), create.name(), () -> secret))
        : Future.succeededFuture(create);
  }

  private Future<ApiResponse> getMetadata(Create create, Priority priority) {
    String path = ApiPaths.object(create.kind().kind(), job.namespace(), create.name());
    return operator.queue().send(job.key(), priority, ApiRequest.get(path).metadataOnly());
  }

  private Future<Void> post(Batch batch, Create create, Priority priority) {
    String path =
        ApiPaths.collection(create.kind().kind(), job.namespace()) + "?fieldValidation=Ignore";
    return operator
        .queue()
        .send(job.key(), priority, ApiRequest.post(path, create.manifest()).metadataOnly())
        .compose(
            response -> {
              if (response.ok()) {
                batch.created.add(create);
                ChildDecoder.read(create.kind(), response.json(ChildDecoder.FIELDS))
                    .filter(found -> !create.kind().isCreatedOnce())
                    .ifPresent(operator.cache()::remember);
              } else if (!response.wasSent()) {
                batch.withdrawn = true;
              } else if (!create.kind().isCreatedOnce()
                  && (response.conflict() || mayHaveBeenStored(response))) {
                return findNameHolder(batch, create, response);
              } else {
                recordRefusal(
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
   * Finds out who has the name after a conflict or an unclear response. It may be this very create,
   * whose response was lost, or an unrelated object. Only the metadata is read. If we saw this
   * pod's status ahead of the watch, its failure could be mistaken for the first among its peers.
   */
  private Future<Void> findNameHolder(Batch batch, Create create, ApiResponse createResponse) {
    return getMetadata(create, Priority.URGENT)
        .onSuccess(
            response -> {
              Optional<DecodedChild> holder =
                  response.ok()
                      ? ChildDecoder.read(create.kind(), response.json())
                          .filter(found -> found.job().equals(job.key()))
                      : Optional.empty();
              holder.ifPresent(operator.cache()::remember);
              if (holder
                  .filter(found -> operator.cache().contains(found.child().uid()))
                  .isEmpty()) {
                recordRefusal(
                    batch,
                    response.ok() && holder.isEmpty()
                        ? CreateRefusal.Cause.NAME_TAKEN
                        : CreateRefusal.Cause.TRANSIENT,
                    create,
                    createResponse);
              }
            })
        .mapEmpty();
  }

  /**
   * Returns whether the object may have been stored despite the error. An API server that times out
   * on etcd answers 500, and a gateway 502 or 504, whether or not the write happened.
   */
  private static boolean mayHaveBeenStored(ApiResponse response) {
    return List.of(ApiResponse.NO_ANSWER, 500, 502, 504).contains(response.code());
  }

  /**
   * Returns whether the manifest itself is invalid. An admission policy can answer 422 too, but
   * that does not count, because a policy can change.
   */
  private static boolean isInvalid(ApiResponse response) {
    String words = response.message();
    boolean malformed =
        response.code() == 422
            || response.code() == 413
            || (response.code() == 400 && words.contains("cannot be handled as"));
    return malformed && !words.contains("denied request") && !words.contains("denied the request");
  }

  /**
   * Records the refusal whose child is first by name. Responses arrive in any order, and this keeps
   * the job's message the same from one pass to the next.
   */
  private static void recordRefusal(
      Batch batch, CreateRefusal.Cause cause, Create create, ApiResponse response) {
    if (batch.refusal == null || create.name().compareTo(batch.refusal.name()) < 0) {
      batch.refusal =
          new CreateRefusal(cause, create.kind(), create.name(), response.message(), Instant.EPOCH);
    }
  }

  private void finishBatch(Batch batch, Priority priority) {
    // The Events of new jobs only repeat their status, and would be a twelfth of the writes of a
    // burst.
    if (priority == Priority.URGENT || !operator.queue().isCongested()) {
      WriteBatchEvents.of("Create", batch.created)
          .forEach(event -> operator.recordEvent(job, event));
    }
    CreateRefusal refused = batch.refusal;
    if (refused == null) {
      if (!batch.withdrawn) {
        clear();
      }
      return;
    }
    if (backoff.failed(operator.now())) {
      String message = new PendingReason.CreateRefused(refused).message();
      LOG.warn("{}: {}", job, message);
      operator.recordEvent(
          job, KubernetesEvent.warning("FailedCreate" + refused.kind().kind().name(), message));
    }
    refusal =
        new CreateRefusal(
            refused.cause(), refused.kind(), refused.name(), refused.message(), backoff.retryAt());
  }

  private boolean resolves(CreateRefusal refused, ChildResource child) {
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
