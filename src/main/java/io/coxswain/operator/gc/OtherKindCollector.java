package io.coxswain.operator.gc;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.watch.Reflector;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.model.FinishedJob;
import io.coxswain.model.JobKey;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.Scheduler;
import io.coxswain.operator.scope.SelectedNamespaces;
import io.coxswain.sharding.Shard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Watches one {@link CollectedKind}, and keeps its finished objects in a {@link Sweeper} of their
 * own. So they never count towards the limit on training jobs. The operator's event loop owns it.
 */
final class OtherKindCollector implements ResourceHandler {
  private static final Logger LOG = LoggerFactory.getLogger(OtherKindCollector.class);

  private final OperatorContext operator;
  private final CollectedKind entry;
  private final ResourceKind kind;
  private final SelectedNamespaces namespaces;
  private final Sweeper sweeper;
  private final Map<String, FinishedJob> finishedByUid = new HashMap<>();
  private @Nullable Reflector watch;

  OtherKindCollector(
      OperatorContext operator,
      Scheduler scheduler,
      RetentionPolicy retention,
      CollectedKind entry,
      ResourceKind kind,
      SelectedNamespaces namespaces) {
    this.operator = operator;
    this.entry = entry;
    this.kind = kind;
    this.namespaces = namespaces;
    this.sweeper = new Sweeper(operator, scheduler, retention, this::deletable, this::newDeletion);
  }

  void start(ApiServerConnection server, String namespace) {
    watch =
        Reflector.start(
            server,
            operator.timers(),
            entry.query(kind, namespace),
            this,
            operator.timings().watches());
  }

  void stop() {
    sweeper.stop();
    if (watch != null) {
      watch.close();
    }
  }

  void namespacesMoved(Set<String> moved) {
    finishedByUid.values().stream()
        .filter(job -> moved.contains(job.id().namespace()))
        .forEach(this::schedule);
  }

  @Override
  public void put(JsonNode object, boolean fromWatch) {
    String uid = ApiPaths.uidOf(object);
    FinishedJob job = entry.read(kind, object).orElse(null);
    if (Objects.equals(job, finishedByUid.get(uid))) {
      return;
    }
    remove(uid);
    if (job != null) {
      finishedByUid.put(uid, job);
      schedule(job);
    }
  }

  @Override
  public void remove(String uid) {
    Optional.ofNullable(finishedByUid.remove(uid)).ifPresent(sweeper::remove);
  }

  @Override
  public void retain(Set<String> uids, long version) {
    List.copyOf(finishedByUid.keySet()).stream()
        .filter(uid -> !uids.contains(uid))
        .forEach(this::remove);
  }

  /** Objects in other namespaces stay out of the schedule, or every sweep would find them due. */
  private void schedule(FinishedJob job) {
    if (namespaces.contains(job.id().namespace())) {
      sweeper.add(job);
    } else {
      sweeper.remove(job);
    }
  }

  /** While the watch is down, a namespace may have fewer objects than the schedule counts. */
  private Optional<FinishedJob> deletable(String uid) {
    boolean isCurrent = watch != null && watch.synced().isComplete() && watch.isCurrent();
    return Optional.ofNullable(isCurrent ? finishedByUid.get(uid) : null);
  }

  /**
   * The deletes of a namespace share one key in the request queue, so that a backlog does not look
   * like a burst of jobs. A deletion records no Event, which would only fill etcd again.
   */
  private Sweeper.Deletion newDeletion(FinishedJob due) {
    JobKey key = new JobKey(Shard.GC.controller(), due.id().namespace(), entry.name());
    return entry.dryRun()
        ? (job, priority) -> report(job)
        : new JobDeletion(operator, key, () -> {});
  }

  /** The schedule goes on as if the object had been deleted, so it is reported only once. */
  private void report(FinishedJob job) {
    LOG.info("Dry run: would delete {}, which finished at {}", job.id(), job.finishedAt());
    sweeper.remove(job);
  }
}
