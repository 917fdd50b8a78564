package io.coxswain.framework;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.framework.CommonSpec.Policy;
import io.coxswain.framework.CommonSpec.SchedulingPolicy;
import io.coxswain.model.ChildKind;
import io.coxswain.model.CleanPodPolicy;
import io.coxswain.model.GangScheduling;
import io.coxswain.model.KindTraits;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.RunPolicy;
import io.coxswain.model.Workload;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads and validates {@code spec.runPolicy}, which every kind has, and applies its defaults. */
final class RunPolicyReader {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private RunPolicyReader() {}

  static RunPolicy read(
      JobReadContext job, Framework framework, CommonSpec spec, KindTraits traits) {
    Policy policy = spec.policy();
    Integer ttl =
        limit(
            job,
            "ttlSecondsAfterFinished",
            policy.ttlSecondsAfterFinished(),
            spec.ttlSecondsAfterFinished());
    Long deadline =
        limit(
            job,
            "activeDeadlineSeconds",
            policy.activeDeadlineSeconds(),
            spec.activeDeadlineSeconds());
    Integer backoffLimit = limit(job, "backoffLimit", policy.backoffLimit(), spec.backoffLimit());
    return new RunPolicy(
        cleanPodPolicy(job, spec, traits),
        ttl == null ? traits.ttl() : Durations.ofSeconds(ttl),
        deadline == null ? null : Durations.ofSeconds(deadline),
        backoffLimit == null ? traits.backoffLimit() : backoffLimit,
        policy.suspend(),
        !policy.managedBy().isEmpty() && !policy.managedBy().equals(framework.controllerName()));
  }

  /** Reads a limit that may be in the run policy, which wins, or directly under the spec. */
  private static <N extends Number> @Nullable N limit(
      JobReadContext job, String name, @Nullable N inPolicy, @Nullable N atTop) {
    return inPolicy != null
        ? job.atLeast(0, "spec.runPolicy." + name, inPolicy)
        : job.atLeast(0, "spec." + name, atTop);
  }

  private static CleanPodPolicy cleanPodPolicy(
      JobReadContext job, CommonSpec spec, KindTraits traits) {
    boolean inPolicy = !spec.policy().cleanPodPolicy().isEmpty();
    String text = inPolicy ? spec.policy().cleanPodPolicy() : spec.cleanPodPolicy();
    if (text.isEmpty()) {
      // The administrator and the kind each have a default. The one that removes more wins.
      return Collections.max(
          List.of(job.defaults().retention().cleanPodPolicy(), traits.cleanPodPolicy()));
    }
    String field = inPolicy ? "spec.runPolicy.cleanPodPolicy" : "spec.cleanPodPolicy";
    return job.choose(field, text, CleanPodPolicy.IN_MANIFESTS, CleanPodPolicy.NONE);
  }

  /** Returns null unless the operator has a gang scheduler, or the job asks for one itself. */
  static @Nullable GangScheduling gangScheduling(
      JobReadContext job, Policy policy, JsonNode annotations, Workload workload) {
    GangScheduling.Defaults ofKind = workload.traits().podGroup();
    String configured = job.defaults().gangScheduler();
    if ((configured.isEmpty() && ofKind.groupKind() == null) || workload.roles().isEmpty()) {
      return null;
    }
    ChildKind groupKind = requireNonNullElse(ofKind.groupKind(), ChildKind.groupOf(configured));
    String scheduler = groupKind == ChildKind.groupOf(configured) ? configured : "";
    for (Role role : workload.roles()) {
      String own = Json.text(role.template().newBuilder().spec(), "schedulerName");
      if (!own.isEmpty() && !scheduler.isEmpty() && !own.equalsIgnoreCase(scheduler)) {
        String quoted = MessageText.quote(own);
        job.warn(
            "SetPodTemplateSchedulerName",
            keepsItsScheduler(workload, role)
                ? "%s keeps its scheduler %s, so %s will not place it with the rest"
                    .formatted(role.name(), quoted, scheduler)
                : "The scheduler %s of %s gives way to %s"
                    .formatted(quoted, role.name(), scheduler));
      }
    }
    Map<String, String> inherited = new TreeMap<>();
    annotations.forEachEntry((name, value) -> inherited.put(name, value.asString("")));
    inherited.remove(LAST_APPLIED);
    SchedulingPolicy requested =
        requireNonNullElse(policy.schedulingPolicy(), SchedulingPolicy.UNSET);
    return new GangScheduling(
        groupKind,
        scheduler,
        job.atLeast(0, "spec.runPolicy.schedulingPolicy.minAvailable", requested.minAvailable()),
        requested.queue().isEmpty() ? ofKind.queue() : requested.queue(),
        requested.minResources(),
        requested.priorityClass().isEmpty() ? ofKind.priorityClass() : requested.priorityClass(),
        requested.scheduleTimeoutSeconds() == null
            ? ofKind.timeoutSeconds()
            : requested.scheduleTimeoutSeconds(),
        ofKind.otherFields(),
        ofKind.fillsInLimits(),
        inherited);
  }

  private static boolean keepsItsScheduler(Workload workload, Role role) {
    PodManifestBuilder pod = role.template().newBuilder();
    if (role.replicas() > 0) {
      workload.peerConfigurer().apply(new Replica(role.key(), 0), pod);
    }
    return pod.spec().has("schedulerName");
  }
}
