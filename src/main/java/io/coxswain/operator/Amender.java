package io.coxswain.operator;

import io.coxswain.job.JobId;
import io.coxswain.job.Notice;
import io.coxswain.kube.Backoff;
import io.coxswain.kube.Reply;
import io.coxswain.kube.Request;
import io.coxswain.kube.Resources;
import io.coxswain.kube.WriteWindow;
import io.coxswain.plan.Action;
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

/** Deletes and updates one job's children, and asks for nothing twice while the cache lags. */
final class Amender {
  private static final Logger LOG = LoggerFactory.getLogger(Amender.class);

  private final Engine engine;
  private final JobId job;
  private final Backoff backoff = new Backoff();
  private Set<Action> done = Set.of();

  Amender(Engine engine, JobId job) {
    this.engine = engine;
    this.job = job;
  }

  /** Those of a plan's deletes and updates that have not been made yet. */
  List<Action> outstanding(List<Action> planned) {
    // Once a write shows in the cache the planner stops asking for it, and it can be forgotten.
    if (!done.isEmpty()) {
      done = planned.stream().filter(done::contains).collect(Collectors.toCollection(HashSet::new));
    }
    return planned.stream()
        .filter(action -> !(action instanceof Action.Create) && !done.contains(action))
        .toList();
  }

  Instant retryAt() {
    return backoff.retryAt();
  }

  Future<Void> amend(List<Action> actions, boolean jobHasEnded) {
    if (actions.isEmpty()) {
      return Future.succeededFuture();
    }
    return mayAdopt(actions)
        .compose(
            confirmed -> {
              if (!confirmed) {
                backoff.failed(engine.now());
                return Future.succeededFuture();
              }
              return Future.all(
                      actions.stream()
                          .map(action -> send(ChildRequests.of(job.namespace(), action)))
                          .toList())
                  .onSuccess(all -> conclude(actions, all.list(), jobHasEnded))
                  .mapEmpty();
            });
  }

  private void conclude(List<Action> actions, List<Reply> replies, boolean jobHasEnded) {
    List<Action> deleted = new ArrayList<>();
    Notice failure = null;
    done = new HashSet<>(done);
    for (int index = 0; index < actions.size(); index++) {
      Action action = actions.get(index);
      Reply reply = replies.get(index);
      boolean isDelete = action instanceof Action.Delete;
      // A delete conflicts when the name has passed to another object, so ours is gone.
      if (reply.ok() || reply.notFound() || (isDelete && reply.conflict())) {
        done.add(action);
      } else if (reply.wasSent() && failure == null) {
        String kind = action.kind().kind().name();
        failure =
            Notice.warning(
                (isDelete ? "FailedDelete" : "FailedUpdate") + kind,
                "Cannot %s %s %s yet: %s"
                    .formatted(isDelete ? "delete" : "update", kind, action.name(), reply.words()));
      }
      if (reply.ok() && isDelete) {
        deleted.add(action);
      }
    }
    announce(deleted, jobHasEnded);
    if (failure == null) {
      backoff.reset();
    } else if (backoff.failed(engine.now())) {
      LOG.warn("{}: {}", job, failure.message());
      engine.tell(job, failure);
    }
  }

  private void announce(List<Action> deleted, boolean jobHasEnded) {
    if (jobHasEnded
        && deleted.stream().anyMatch(action -> action.kind().kind().name().equals("PodGroup"))) {
      engine.tell(
          job,
          Notice.normal(
              "JobTerminated", "The job has ended, and gives up its place with the scheduler"));
    }
    Summary.of("Delete", deleted).forEach(notice -> engine.tell(job, notice));
  }

  /**
   * While a job is deleted with {@code --cascade=orphan}, the cache may show its children as
   * orphans before it shows the deletion. Adopting them back would get them deleted with the job.
   */
  private Future<Boolean> mayAdopt(List<Action> actions) {
    if (actions.stream().noneMatch(Action.Adopt.class::isInstance)) {
      return Future.succeededFuture(true);
    }
    String path =
        Resources.collection(job.kind(), job.namespace())
            + "?fieldSelector="
            + Resources.encode("metadata.name=" + job.name());
    return send(Request.get(path).metadataListOnly())
        .map(reply -> reply.ok() && isLive(reply.json().path("items").path(0)));
  }

  private boolean isLive(JsonNode stored) {
    return Resources.uidOf(stored).equals(job.uid())
        && !stored.path("metadata").hasNonNull("deletionTimestamp");
  }

  private Future<Reply> send(Request request) {
    return engine.window().send(job.key(), WriteWindow.Stage.UNDER_WAY, request);
  }
}
