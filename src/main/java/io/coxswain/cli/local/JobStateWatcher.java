package io.coxswain.cli.local;

import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.model.JobId;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.status.FailureLog;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.text.Json;
import io.coxswain.view.NewRestarts;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * Reports each state change, container restart and error of any job, and tracks whether the jobs
 * that existed at its start have ended. Informer threads update the states under this object's
 * lock, and the command's thread reads them.
 */
final class JobStateWatcher implements AutoCloseable {
  private static final String SUCCEEDED = "Succeeded";
  private static final String FAILED = "Failed";
  private static final String DELETED = "Deleted";
  private static final Set<String> TERMINAL_STATES = Set.of(SUCCEEDED, FAILED, DELETED);

  private record State(String type, String message) {}

  private final KubernetesClient client;
  private final Consumer<String> changes;
  private final List<SharedIndexInformer<?>> informers = new ArrayList<>();
  private final List<String> awaited = new ArrayList<>();
  private final Map<String, State> statesByUid = new HashMap<>();
  private final Map<String, JobErrorReporter> errorsByUid = new HashMap<>();

  private JobStateWatcher(KubernetesClient client, Consumer<String> changes) {
    this.client = client;
    this.changes = changes;
  }

  /**
   * Starts watching. Call this before the operator starts, or it could finish and delete a job that
   * was never seen here.
   */
  static JobStateWatcher start(
      KubernetesClient client, List<ResourceKind> kinds, Consumer<String> changes) {
    JobStateWatcher watcher = new JobStateWatcher(client, changes);
    watcher.informers.add(
        client
            .genericKubernetesResources(context(FailureLog.KIND))
            .inAnyNamespace()
            .inform(watcher.new FailureLogHandler()));
    for (ResourceKind kind : kinds) {
      var informer =
          client
              .genericKubernetesResources(context(kind))
              .inAnyNamespace()
              .inform(watcher.new JobHandler(kind));
      watcher.informers.add(informer);
      informer.getStore().list().forEach(job -> watcher.awaited.add(job.getMetadata().getUid()));
    }
    return watcher;
  }

  boolean allSucceeded() {
    return succeeded() == awaited.size();
  }

  String summary() {
    return "%d of %d %s succeeded"
        .formatted(succeeded(), awaited.size(), awaited.size() == 1 ? "job" : "jobs");
  }

  synchronized boolean allHaveEnded() {
    return awaited.stream().allMatch(uid -> TERMINAL_STATES.contains(typeOf(uid)));
  }

  @Override
  public void close() {
    informers.forEach(SharedIndexInformer::close);
  }

  private synchronized long succeeded() {
    return awaited.stream().filter(uid -> typeOf(uid).equals(SUCCEEDED)).count();
  }

  private String typeOf(String uid) {
    return Optional.ofNullable(statesByUid.get(uid)).map(State::type).orElse("");
  }

  /** Holds the lock throughout, so that the command cannot end between a failure and its error. */
  private synchronized void recordStatus(
      ResourceKind kind, RecoveryStatus before, GenericKubernetesResource job) {
    String uid = job.getMetadata().getUid();
    if (TERMINAL_STATES.contains(typeOf(uid))) {
      return;
    }
    RecoveryStatus recovery = recoveryOf(job);
    for (Restart restart : NewRestarts.between(before, recovery).byKubelet()) {
      changes.accept("%s restarts a container: %s".formatted(title(kind, job), restart.cause()));
    }
    stateOf(kind, job).ifPresent(state -> recordState(kind, job, state));
    if (typeOf(uid).equals(FAILED)) {
      errorsOf(uid).jobFailed(recovery, readFailureLog(kind, job));
    } else {
      errorsOf(uid).statusChanged(recovery);
    }
  }

  private synchronized void recordLog(GenericKubernetesResource log) {
    for (OwnerReference job : log.getMetadata().getOwnerReferences()) {
      errorsOf(job.getUid()).logChanged(failureLogOf(log));
    }
  }

  private JobErrorReporter errorsOf(String uid) {
    return errorsByUid.computeIfAbsent(uid, unused -> new JobErrorReporter(changes));
  }

  /** Asks the API server, because the command may end before the watch shows the last log. */
  private FailureLog readFailureLog(ResourceKind kind, GenericKubernetesResource job) {
    ObjectMeta metadata = job.getMetadata();
    JobId id = new JobId(kind, metadata.getNamespace(), metadata.getName(), metadata.getUid());
    try {
      GenericKubernetesResource log =
          client
              .genericKubernetesResources(context(FailureLog.KIND))
              .inNamespace(id.namespace())
              .withName(FailureLog.nameOf(id))
              .get();
      return log == null ? FailureLog.EMPTY : failureLogOf(log);
    } catch (KubernetesClientException e) {
      changes.accept(
          "The saved log of %s cannot be read: %s".formatted(title(kind, job), e.getMessage()));
      return FailureLog.EMPTY;
    }
  }

  private synchronized void recordState(
      ResourceKind kind, GenericKubernetesResource job, State state) {
    String uid = job.getMetadata().getUid();
    if (TERMINAL_STATES.contains(typeOf(uid)) || state.equals(statesByUid.put(uid, state))) {
      return;
    }
    changes.accept("%s %s: %s".formatted(title(kind, job), state.type(), state.message()));
  }

  private static String title(ResourceKind kind, GenericKubernetesResource job) {
    String namespace = job.getMetadata().getNamespace();
    return kind.name()
        + " "
        + (namespace.equals("default") ? "" : namespace + "/")
        + job.getMetadata().getName();
  }

  private static RecoveryStatus recoveryOf(GenericKubernetesResource job) {
    Object stored = job.get("status", "coxswain");
    return stored == null
        ? RecoveryStatus.EMPTY
        : Json.MAPPER.convertValue(stored, RecoveryStatus.class);
  }

  private static FailureLog failureLogOf(GenericKubernetesResource log) {
    return Json.MAPPER.convertValue(log.getAdditionalProperties(), FailureLog.class);
  }

  /** Reads a job's state from its last condition, whose message is the current cause. */
  private static Optional<State> stateOf(ResourceKind kind, GenericKubernetesResource job) {
    JsonNode status = Json.MAPPER.valueToTree(job.getAdditionalProperties().get("status"));
    JsonNode conditions = FrameworkRegistry.of(kind).statusFormat().read(status).path("conditions");
    JsonNode last = conditions.path(conditions.size() - 1);
    return Json.text(last, "status").equals("True")
        ? Optional.of(new State(Json.text(last, "type"), Json.text(last, "message")))
        : Optional.empty();
  }

  private static ResourceDefinitionContext context(ResourceKind kind) {
    return new ResourceDefinitionContext.Builder()
        .withGroup(kind.group())
        .withVersion(kind.version())
        .withKind(kind.name())
        .withPlural(kind.plural())
        .withNamespaced(true)
        .build();
  }

  private final class JobHandler implements ResourceEventHandler<GenericKubernetesResource> {
    private final ResourceKind kind;

    JobHandler(ResourceKind kind) {
      this.kind = kind;
    }

    @Override
    public void onAdd(GenericKubernetesResource job) {
      recordStatus(kind, recoveryOf(job), job);
    }

    @Override
    public void onUpdate(GenericKubernetesResource before, GenericKubernetesResource after) {
      recordStatus(kind, recoveryOf(before), after);
    }

    @Override
    public void onDelete(GenericKubernetesResource job, boolean finalStateUnknown) {
      onAdd(job);
      recordState(kind, job, new State(DELETED, "it was removed before it finished"));
    }
  }

  private final class FailureLogHandler implements ResourceEventHandler<GenericKubernetesResource> {
    @Override
    public void onAdd(GenericKubernetesResource log) {
      recordLog(log);
    }

    @Override
    public void onUpdate(GenericKubernetesResource before, GenericKubernetesResource after) {
      recordLog(after);
    }

    @Override
    public void onDelete(GenericKubernetesResource log, boolean finalStateUnknown) {}
  }
}
