package io.coxswain.bus;

import static java.util.stream.Collectors.joining;

import io.coxswain.bus.BusAddress.EventType;
import io.coxswain.cache.JobChange;
import io.coxswain.model.Job;
import io.coxswain.model.Role;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.model.status.ScaleStatus;
import io.coxswain.view.JobView;
import io.coxswain.view.NewRestarts;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An event that tells other services about a step in a job's life, such as its start or its
 * failure.
 *
 * @param reason the code for {@code cause}. It is null unless the event reports a state or a
 *     restart.
 */
record LifecycleEvent(EventType type, Job job, @Nullable ReasonCode reason, String cause) {
  private static final int VERSION = 1;

  /**
   * Returns the events that a change to a job stands for.
   *
   * <p>A job counts as created when it gets its first status, not when it enters the cache. Every
   * job enters the cache again when the operator restarts, whereas a job that was submitted while
   * no operator ran still gets its first status exactly once.
   */
  static List<LifecycleEvent> of(JobChange change) {
    Job before = change.before();
    Job after = change.after();
    if (before == null || change.released()) {
      return List.of();
    }
    if (after == null) {
      return List.of(new LifecycleEvent(EventType.DELETED, before, null, "The job was deleted."));
    }
    List<LifecycleEvent> events = new ArrayList<>(0);
    if (!hasStatus(before) && hasStatus(after)) {
      events.add(new LifecycleEvent(EventType.CREATED, after, null, "The job was created."));
    }
    if (hasStatus(before) && isValidAndActive(before) && isValidAndActive(after)) {
      describeResize(before, after)
          .ifPresent(cause -> events.add(new LifecycleEvent(EventType.SCALED, after, null, cause)));
    }
    NewRestarts restarts =
        NewRestarts.between(before.status().recovery(), after.status().recovery());
    for (Restart restart : restarts.byKubelet()) {
      events.add(
          new LifecycleEvent(EventType.RESTARTING, after, restart.reason(), restart.cause()));
    }
    if (before.status().state() != after.status().state() || repeatsState(after, restarts)) {
      ReasonCode reason = after.status().recovery().reason();
      typeOf(after.status().state())
          .ifPresent(
              type -> events.add(new LifecycleEvent(type, after, reason, after.status().cause())));
    }
    return events;
  }

  JsonObject toJson() {
    return new JsonObject()
        .put("version", VERSION)
        .put("type", type.text())
        .put("kind", job.id().kind().name())
        .put("namespace", job.id().namespace())
        .put("name", job.id().name())
        .put("uid", job.id().uid())
        .put("resourceVersion", Long.toString(job.version()))
        .put("reason", Objects.toString(reason, null))
        .put("cause", cause)
        .put("job", BusJson.of(JobView.summary(job)));
  }

  private static boolean hasStatus(Job job) {
    return !job.status().conditions().isEmpty();
  }

  private static boolean isValidAndActive(Job job) {
    return job.isValid() && !job.isFinished();
  }

  /**
   * Whether the event of an unchanged state is sent again. A restarting job reports each further
   * replacement. Any other job reports its state after a kubelet's restart, so that a consumer that
   * tracks states does not take it to be restarting still.
   */
  private static boolean repeatsState(Job job, NewRestarts restarts) {
    return job.status().state() == JobState.RESTARTING
        ? restarts.replacements() > 0
        : !restarts.byKubelet().isEmpty();
  }

  private static Optional<String> describeResize(Job before, Job after) {
    String changes =
        Stream.concat(before.workload().roles().stream(), after.workload().roles().stream())
            .filter(role -> size(before, role) != size(after, role))
            .map(
                role ->
                    "%s went from %d to %d"
                        .formatted(role.name(), size(before, role), size(after, role)))
            .distinct()
            .collect(joining(", "));
    if (changes.isEmpty()) {
      return Optional.empty();
    }
    List<ScaleStatus.Change> decisions = after.status().recovery().scaleOrUnset().history();
    boolean byAutoscaler =
        !decisions.isEmpty()
            && !decisions.equals(before.status().recovery().scaleOrUnset().history());
    return Optional.of(
        changes + (byAutoscaler ? ": " + decisions.get(decisions.size() - 1).reason() : "."));
  }

  private static int size(Job job, Role role) {
    return job.workload().role(role.key()).map(Role::replicas).orElse(0);
  }

  private static Optional<EventType> typeOf(JobState state) {
    return switch (state) {
      case PENDING -> Optional.empty();
      case RUNNING -> Optional.of(EventType.RUNNING);
      case RESTARTING -> Optional.of(EventType.RESTARTING);
      case SUSPENDED -> Optional.of(EventType.SUSPENDED);
      case SUCCEEDED -> Optional.of(EventType.SUCCEEDED);
      case FAILED -> Optional.of(EventType.FAILED);
    };
  }
}
