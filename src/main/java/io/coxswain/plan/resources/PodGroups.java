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
import io.coxswain.plan.reason.Obstacle;
import io.coxswain.text.Json;
import io.coxswain.text.Quantities;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The PodGroup through which Volcano or scheduler-plugins places all of a job's pods, or none. */
public final class PodGroups {
  private PodGroups() {}

  /** Whether the job may have pods: it needs no group, or has one that is out of the queue. */
  public static boolean admits(PlanContext context) {
    GangScheduling scheduling = context.job().spec().scheduling();
    if (scheduling == null) {
      return true;
    }
    DependentResource group = groupOf(context, scheduling).orElse(null);
    if (group == null || group.isDeleting()) {
      context.blockedBy(Obstacle.QUEUE, () -> "Waiting for the job's PodGroup to be created");
      return false;
    }
    if (group.kind() == ChildKind.VOLCANO_GROUP
        && (group.phase().isEmpty() || group.phase().equals("Pending"))) {
      context.blockedBy(
          Obstacle.QUEUE,
          () ->
              "Waiting in queue "
                  + group.queue()
                  + " for Volcano to admit PodGroup "
                  + group.name());
      return false;
    }
    return true;
  }

  static void enlist(JobId job, GangScheduling scheduling, Role role, PodManifestBuilder pod) {
    boolean volcano = scheduling.groupKind() == ChildKind.VOLCANO_GROUP;
    if (volcano) {
      pod.annotate("scheduling.k8s.io/group-name", job.name())
          .annotate("volcano.sh/task-spec", role.key());
    } else {
      pod.label("scheduling.x-k8s.io/pod-group", job.name());
    }
    if (Json.text(pod.spec(), "schedulerName").isEmpty()) {
      pod.spec().put("schedulerName", volcano ? "volcano" : scheduling.scheduler());
    }
  }

  static ObjectNode manifest(PlanContext context, GangScheduling asked) {
    JobId job = context.job().id();
    // A group of no members would let the scheduler place and preempt the pods one by one.
    int wanted = requireNonNullElse(asked.minAvailable(), 0);
    int members = wanted > 0 ? wanted : context.job().workload().size();
    ObjectNode manifest = ChildManifest.of(job, asked.groupKind(), job.name(), Labels.of(job));
    asked
        .annotations()
        .forEach(manifest.withObjectProperty("metadata").withObjectProperty("annotations")::put);
    ObjectNode spec =
        manifest.putObject("spec").put("minMember", Math.min(members, placeable(context, asked)));
    spec.putObject("minResources")
        .setAll(
            asked.minResources().isEmpty() ? requestsOf(context, members) : asked.minResources());
    if (asked.groupKind() == ChildKind.VOLCANO_GROUP) {
      Optional<String> kept =
          groupOf(context, asked).map(DependentResource::queue).filter(queue -> !queue.isEmpty());
      spec.put("queue", kept.orElse(asked.queue().isEmpty() ? "default" : asked.queue()));
      if (!asked.priorityClass().isEmpty()) {
        spec.put("priorityClassName", asked.priorityClass());
      }
    } else if (asked.timeoutSeconds() != null) {
      spec.put("scheduleTimeoutSeconds", asked.timeoutSeconds());
    }
    return manifest;
  }

  /**
   * A group must not wait for pods that themselves wait for it. So under a start order it grows
   * role by role, while its resources stand for the whole job from the first. Nor must a
   * replacement wait for replicas that have ended and that the scheduler no longer counts.
   */
  private static int placeable(PlanContext context, GangScheduling asked) {
    List<Role> roles = context.job().workload().roles();
    List<Role> open = StartOrderPolicy.openRoles(context);
    if (open.size() == roles.size()
        && context.journal().succeeded().isEmpty()
        && context.journal().failed().isEmpty()) {
      return Integer.MAX_VALUE;
    }
    int pods = 0;
    for (Role role : roles) {
      for (Replica replica : role.members()) {
        boolean due = open.contains(role) || context.journal().launched().contains(replica);
        pods += due && isCounted(context, asked, replica) ? 1 : 0;
      }
    }
    return Math.max(pods, 1);
  }

  /**
   * Volcano counts a pod that has succeeded as a member for as long as it exists. If the group
   * shrank meanwhile, Volcano would think that it had pods to spare, and could preempt one.
   */
  private static boolean isCounted(PlanContext context, GangScheduling asked, Replica replica) {
    return !context.journal().hasEnded(replica)
        || (asked.groupKind() == ChildKind.VOLCANO_GROUP
            && context.journal().succeeded().contains(replica)
            && context
                .children()
                .podOf(replica)
                .filter(pod -> !pod.isDeleting() && pod.state().phase() != PodState.Phase.FAILED)
                .isPresent());
  }

  private static Optional<DependentResource> groupOf(
      PlanContext context, GangScheduling scheduling) {
    return context.children().accessories().stream()
        .filter(dependent -> dependent.kind() == scheduling.groupKind())
        .findFirst();
  }

  /** What the group's first pods request, taking roles by priority and then by name. */
  private static Map<String, JsonNode> requestsOf(PlanContext context, int members) {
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
        JsonNode resources = container.path("resources");
        JsonNode asked =
            resources.path("requests").isEmpty()
                ? resources.path("limits")
                : resources.path("requests");
        asked.forEachEntry(
            (name, amount) ->
                sums.merge(name, Quantities.parse(amount).multiply(pods), BigDecimal::add));
      }
    }
    Map<String, JsonNode> requests = new TreeMap<>();
    sums.forEach((name, sum) -> requests.put(name, Json.MAPPER.stringNode(Quantities.format(sum))));
    return requests;
  }
}
