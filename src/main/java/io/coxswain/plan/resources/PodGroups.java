package io.coxswain.plan.resources;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.ChildKind;
import io.coxswain.model.GangScheduling;
import io.coxswain.model.JobId;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.observed.DependentResource;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.lifecycle.StartOrderPolicy;
import io.coxswain.plan.reason.PendingReason;
import io.coxswain.text.Json;
import io.coxswain.text.Quantities;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds the PodGroup through which Volcano or scheduler-plugins places all pods of a job at once.
 */
public final class PodGroups {
  private PodGroups() {}

  /**
   * Why the job may have no pods yet. It is empty if the job needs no group, or has been admitted.
   */
  public static Optional<PendingReason> awaitedAdmission(PlanContext context) {
    GangScheduling scheduling = context.job().spec().scheduling();
    if (scheduling == null) {
      return Optional.empty();
    }
    DependentResource group = groupOf(context, scheduling).orElse(null);
    if (group == null || group.isDeleting()) {
      return Optional.of(new PendingReason.Queued(null));
    }
    boolean inQueue =
        group.kind() == ChildKind.VOLCANO_GROUP
            && (group.phase().isEmpty() || group.phase().equals("Pending"));
    return inQueue ? Optional.of(new PendingReason.Queued(group)) : Optional.empty();
  }

  /** Makes a pod a member of the job's group. */
  static void addMember(JobId job, GangScheduling scheduling, Role role, PodManifestBuilder pod) {
    boolean volcano = scheduling.groupKind() == ChildKind.VOLCANO_GROUP;
    if (volcano) {
      pod.annotate("scheduling.k8s.io/group-name", job.name())
          .annotate("volcano.sh/task-spec", role.key());
    } else {
      pod.label("scheduling.x-k8s.io/pod-group", job.name());
    }
    if (Json.text(pod.spec(), "schedulerName").isEmpty() && !scheduling.scheduler().isEmpty()) {
      pod.spec().put("schedulerName", volcano ? "volcano" : scheduling.scheduler());
    }
  }

  static ObjectNode manifest(PlanContext context, GangScheduling scheduling) {
    JobId job = context.job().id();
    // A group of no members would let the scheduler place and preempt the pods one by one.
    int wanted = requireNonNullElse(scheduling.minAvailable(), 0);
    int members = wanted > 0 ? wanted : context.job().workload().size();
    ObjectNode manifest = ChildManifest.of(job, scheduling.groupKind(), job.name(), Labels.of(job));
    scheduling
        .annotations()
        .forEach(manifest.withObjectProperty("metadata").withObjectProperty("annotations")::put);
    ObjectNode spec =
        manifest
            .putObject("spec")
            .put("minMember", Math.min(members, schedulablePods(context, scheduling)));
    spec.putObject("minResources")
        .setAll(
            scheduling.minResources().isEmpty()
                ? requestsOf(context, scheduling, members)
                : scheduling.minResources());
    if (scheduling.groupKind() == ChildKind.VOLCANO_GROUP) {
      Optional<String> kept =
          groupOf(context, scheduling)
              .map(DependentResource::queue)
              .filter(queue -> !queue.isEmpty());
      spec.put("queue", kept.orElse(scheduling.queue().isEmpty() ? "default" : scheduling.queue()));
      if (!scheduling.priorityClass().isEmpty()) {
        spec.put("priorityClassName", scheduling.priorityClass());
      }
    } else if (scheduling.timeoutSeconds() != null) {
      spec.put("scheduleTimeoutSeconds", scheduling.timeoutSeconds());
    }
    spec.setAll(scheduling.otherFields());
    return manifest;
  }

  /**
   * The upper bound for the group's {@code minMember}. A group that needs more pods than can exist
   * would never be scheduled. So under a start order it grows role by role, although its resources
   * cover the whole job from the start. It also shrinks by the replicas that have ended, or a
   * replacement would wait for them.
   */
  private static int schedulablePods(PlanContext context, GangScheduling scheduling) {
    List<Role> roles = context.job().workload().roles();
    List<Role> startable = StartOrderPolicy.startableRoles(context);
    if (startable.size() == roles.size()
        && context.attempt().succeeded().isEmpty()
        && context.attempt().failed().isEmpty()) {
      return Integer.MAX_VALUE;
    }
    int pods = 0;
    for (Role role : roles) {
      for (Replica replica : role.members()) {
        boolean due = startable.contains(role) || context.attempt().launched().contains(replica);
        pods += due && isCounted(context, scheduling, replica) ? 1 : 0;
      }
    }
    return Math.max(pods, 1);
  }

  /**
   * Volcano counts a pod that has succeeded as a member for as long as it exists. If the group
   * shrank meanwhile, Volcano would think that it had pods to spare, and could preempt one.
   */
  private static boolean isCounted(
      PlanContext context, GangScheduling scheduling, Replica replica) {
    return !context.attempt().hasEnded(replica)
        || (scheduling.groupKind() == ChildKind.VOLCANO_GROUP
            && context.attempt().succeeded().contains(replica)
            && context
                .podOf(replica)
                .filter(pod -> !pod.isDeleting() && pod.state().phase() != PodState.Phase.FAILED)
                .isPresent());
  }

  private static Optional<DependentResource> groupOf(
      PlanContext context, GangScheduling scheduling) {
    return context.children().dependents().stream()
        .filter(dependent -> dependent.kind() == scheduling.groupKind())
        .findFirst();
  }

  /** What the group's first pods request, taking roles by priority and then by name. */
  private static Map<String, JsonNode> requestsOf(
      PlanContext context, GangScheduling scheduling, int members) {
    record Sized(PodManifestBuilder pod, int replicas) {}
    Map<String, Integer> priorities = context.observed().priorities();
    List<Sized> roles =
        context.job().workload().roles().stream()
            .map(role -> new Sized(role.template().newBuilder(), role.replicas()))
            .sorted(
                comparingInt(
                        (Sized role) ->
                            priorities.getOrDefault(
                                Json.text(role.pod().spec(), "priorityClassName"), 0))
                    .reversed())
            .toList();
    Map<String, BigDecimal> sums = new TreeMap<>();
    int left = members;
    for (Sized role : roles) {
      BigDecimal pods = BigDecimal.valueOf(Math.min(left, role.replicas()));
      left -= pods.intValue();
      for (ObjectNode container :
          pods.signum() == 0 ? List.<ObjectNode>of() : role.pod().containers()) {
        ObjectNode requested = Json.object();
        if (scheduling.fillsInLimits() || container.at("/resources/requests").isEmpty()) {
          container.at("/resources/limits").forEachEntry(requested::set);
        }
        container.at("/resources/requests").forEachEntry(requested::set);
        requested.forEachEntry(
            (name, amount) ->
                sums.merge(name, Quantities.parse(amount).multiply(pods), BigDecimal::add));
      }
    }
    Map<String, JsonNode> requests = new TreeMap<>();
    sums.forEach((name, sum) -> requests.put(name, Json.MAPPER.stringNode(Quantities.format(sum))));
    return requests;
  }
}
