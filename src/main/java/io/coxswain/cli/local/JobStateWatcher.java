package io.coxswain.cli.local;

import io.coxswain.model.ResourceKind;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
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

/**
 * Reports each state change of any job, and tracks whether the jobs that existed at its start have
 * ended. Informer threads update the states under this object's lock, and the command's thread
 * reads them.
 */
final class JobStateWatcher implements AutoCloseable {
  private static final String SUCCEEDED = "Succeeded";
  private static final String DELETED = "Deleted";
  private static final Set<String> TERMINAL_STATES = Set.of(SUCCEEDED, "Failed", DELETED);

  private record State(String type, String message) {}

  private final Consumer<String> changes;
  private final List<SharedIndexInformer<?>> informers = new ArrayList<>();
  private final List<String> awaited = new ArrayList<>();
  private final Map<String, State> statesByUid = new HashMap<>();

  private JobStateWatcher(Consumer<String> changes) {
    this.changes = changes;
  }

  /**
   * Starts watching. Call this before the operator starts, or it could finish and delete a job that
   * was never seen here.
   */
  static JobStateWatcher start(
      KubernetesClient client, List<ResourceKind> kinds, Consumer<String> changes) {
    JobStateWatcher watcher = new JobStateWatcher(changes);
    for (ResourceKind kind : kinds) {
      var informer =
          client
              .genericKubernetesResources(context(kind))
              .inAnyNamespace()
              .inform(watcher.new Handler(kind));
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

  private synchronized void recordState(
      ResourceKind kind, GenericKubernetesResource job, State state) {
    String uid = job.getMetadata().getUid();
    if (TERMINAL_STATES.contains(typeOf(uid)) || state.equals(statesByUid.put(uid, state))) {
      return;
    }
    String namespace = job.getMetadata().getNamespace();
    String name =
        (namespace.equals("default") ? "" : namespace + "/") + job.getMetadata().getName();
    changes.accept("%s %s %s: %s".formatted(kind.name(), name, state.type(), state.message()));
  }

  /** Reads a job's state from its last condition, whose message is the current cause. */
  private static Optional<State> stateOf(GenericKubernetesResource job) {
    return job.get("status", "conditions") instanceof List<?> conditions
            && !conditions.isEmpty()
            && conditions.get(conditions.size() - 1) instanceof Map<?, ?> last
            && "True".equals(last.get("status"))
        ? Optional.of(new State(text(last, "type"), text(last, "message")))
        : Optional.empty();
  }

  private static String text(Map<?, ?> condition, String field) {
    return condition.get(field) instanceof String text ? text : "";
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

  private final class Handler implements ResourceEventHandler<GenericKubernetesResource> {
    private final ResourceKind kind;

    Handler(ResourceKind kind) {
      this.kind = kind;
    }

    @Override
    public void onAdd(GenericKubernetesResource job) {
      stateOf(job).ifPresent(state -> recordState(kind, job, state));
    }

    @Override
    public void onUpdate(GenericKubernetesResource before, GenericKubernetesResource after) {
      onAdd(after);
    }

    @Override
    public void onDelete(GenericKubernetesResource job, boolean finalStateUnknown) {
      onAdd(job);
      recordState(kind, job, new State(DELETED, "it was removed before it finished"));
    }
  }
}
