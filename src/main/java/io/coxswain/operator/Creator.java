package io.coxswain.operator;

import io.coxswain.job.Child;
import io.coxswain.job.ChildKind;
import io.coxswain.job.Job;
import io.coxswain.job.JobId;
import io.coxswain.job.Notice;
import io.coxswain.kube.Backoff;
import io.coxswain.kube.ChildReader;
import io.coxswain.kube.ChildReader.Found;
import io.coxswain.kube.Reply;
import io.coxswain.kube.Request;
import io.coxswain.kube.Resources;
import io.coxswain.kube.WriteWindow.Stage;
import io.coxswain.plan.Action.Create;
import io.coxswain.plan.Refusal;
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
final class Creator {
  private static final Logger LOG = LoggerFactory.getLogger(Creator.class);

  private final Engine engine;
  private final JobId job;
  private final Backoff backoff = new Backoff();
  private @Nullable Refusal refusal;
  private long generation;

  /** What has come of one pass's creates so far. */
  private static final class Batch {
    final List<Create> made = new ArrayList<>();
    @Nullable Refusal refusal;
    boolean withdrawn;

    boolean goesOn() {
      return refusal == null && !withdrawn;
    }
  }

  Creator(Engine engine, JobId job) {
    this.engine = engine;
    this.job = job;
  }

  /** The last refusal, unless an edit or the child's arrival has made it moot. */
  @Nullable Refusal refusal(Job current, List<Child> children) {
    Refusal last = refusal;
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
        Resources.collection(create.kind().kind(), job.namespace()) + "?fieldValidation=Ignore";
    return engine
        .window()
        .send(job.key(), stage, Request.post(path, create.manifest()).metadataOnly())
        .compose(
            reply -> {
              if (reply.ok()) {
                batch.made.add(create);
                ChildReader.read(create.kind(), reply.json(ChildReader.FIELDS))
                    .ifPresent(engine.cache()::remember);
              } else if (!reply.wasSent()) {
                batch.withdrawn = true;
              } else if (reply.conflict() || mayHaveLanded(reply)) {
                return lookAtHolder(batch, create, reply);
              } else {
                refuse(
                    batch,
                    isInvalid(reply) ? Refusal.Cause.INVALID : Refusal.Cause.PASSING,
                    create,
                    reply);
              }
              return Future.succeededFuture();
            });
  }

  /**
   * The name may be held by this very create, whose reply was lost, or by a stranger. A pod's
   * status is left to the watch: seen ahead of its peers', its failure would pass for the first.
   */
  private Future<Void> lookAtHolder(Batch batch, Create create, Reply doubtful) {
    return engine
        .window()
        .send(
            job.key(),
            Stage.UNDER_WAY,
            Request.get(Resources.object(create.kind().kind(), job.namespace(), create.name()))
                .metadataOnly())
        .onSuccess(
            reply -> {
              Optional<Found> holder =
                  reply.ok()
                      ? ChildReader.read(create.kind(), reply.json())
                          .filter(found -> found.job().equals(job.key()))
                      : Optional.empty();
              holder.ifPresent(engine.cache()::remember);
              if (holder.filter(found -> engine.cache().holds(found.child().uid())).isEmpty()) {
                refuse(
                    batch,
                    reply.ok() && holder.isEmpty()
                        ? Refusal.Cause.NAME_TAKEN
                        : Refusal.Cause.PASSING,
                    create,
                    doubtful);
              }
            })
        .mapEmpty();
  }

  /** A server that times out on etcd answers 500, and a gateway 502 or 504, whatever was stored. */
  private static boolean mayHaveLanded(Reply reply) {
    return List.of(Reply.NO_ANSWER, 500, 502, 504).contains(reply.code());
  }

  /** A policy may refuse with 422 too, and a policy can change. */
  private static boolean isInvalid(Reply reply) {
    String words = reply.words();
    boolean malformed =
        reply.code() == 422
            || reply.code() == 413
            || (reply.code() == 400 && words.contains("cannot be handled as"));
    return malformed && !words.contains("denied request") && !words.contains("denied the request");
  }

  /** Replies come in any order. Keeping the first name keeps the job's message from changing. */
  private static void refuse(Batch batch, Refusal.Cause cause, Create create, Reply reply) {
    if (batch.refusal == null || create.name().compareTo(batch.refusal.name()) < 0) {
      batch.refusal =
          new Refusal(cause, create.kind(), create.name(), reply.words(), Instant.EPOCH);
    }
  }

  private void conclude(Batch batch) {
    Summary.of("Create", batch.made).forEach(notice -> engine.tell(job, notice));
    Refusal refused = batch.refusal;
    if (refused == null) {
      if (!batch.withdrawn) {
        clear();
      }
      return;
    }
    if (backoff.failed(engine.now())) {
      LOG.warn("{}: {}", job, refused);
      engine.tell(
          job, Notice.warning("FailedCreate" + refused.kind().kind().name(), refused.toString()));
    }
    refusal =
        new Refusal(
            refused.cause(), refused.kind(), refused.name(), refused.words(), backoff.retryAt());
  }

  private boolean settles(Refusal refused, Child child) {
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
