package io.coxswain.framework;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.framework.CommonSpec.Policy;
import io.coxswain.framework.CommonSpec.SchedulingPolicy;
import io.coxswain.model.CleanPodPolicy;
import io.coxswain.model.GangScheduling;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.JobSpec;
import io.coxswain.model.KindTraits;
import io.coxswain.model.Role;
import io.coxswain.model.RunPolicy;
import io.coxswain.model.Workload;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.RecoveryPolicy;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import io.coxswain.text.Words;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Turns a manifest of any kind into a {@link Job}, with all that is wrong with it. */
public final class JobReader {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private JobReader() {}

  public static Job read(Framework framework, JsonNode manifest, JobDefaults defaults) {
    JsonNode metadata = manifest.path("metadata");
    JobId id =
        new JobId(
            framework.kind(),
            Json.text(metadata, "namespace"),
            Json.text(metadata, "name"),
            Json.text(metadata, "uid"));
    StatusReader.Result stored = StatusReader.read(manifest.path("status"));
    JobStatus status = stored.status();
    JobReadContext job = new JobReadContext(id, manifest, status, defaults);
    stored.warning().ifPresent(job::warnFirst);
    CommonSpec common = job.spec(CommonSpec.class);
    Workload workload = framework.describe(job);
    RunPolicy runPolicy = runPolicy(job, common, workload.traits());
    GangScheduling scheduling =
        scheduling(job, common.policy(), metadata.path("annotations"), workload);
    JobValidator.check(job, workload);
    AnnotationReader.checkPlaces(job, metadata, workload);
    job.releaseManifest();
    RecoveryPolicy recovery = RecoveryPolicy.of(job.settings(), workload, status, List.of());
    OverriddenEnvWarnings.check(job, workload, recovery);
    return new Job(
        id,
        metadata.path("resourceVersion").asLong(0),
        metadata.path("generation").asLong(0),
        requireNonNullElse(Json.time(metadata, "creationTimestamp"), Instant.EPOCH),
        metadata.hasNonNull("deletionTimestamp"),
        new JobSpec(
            workload,
            runPolicy,
            job.settings(),
            recovery,
            scheduling,
            framework.scaledField().isPresent(),
            job.problems(),
            job.warnings()),
        status);
  }

  private static RunPolicy runPolicy(JobReadContext job, CommonSpec top, KindTraits traits) {
    Policy policy = top.policy();
    Integer ttl =
        limit(
            job,
            "ttlSecondsAfterFinished",
            policy.ttlSecondsAfterFinished(),
            top.ttlSecondsAfterFinished());
    Long deadline =
        limit(
            job,
            "activeDeadlineSeconds",
            policy.activeDeadlineSeconds(),
            top.activeDeadlineSeconds());
    Integer backoffLimit = limit(job, "backoffLimit", policy.backoffLimit(), top.backoffLimit());
    return new RunPolicy(
        cleanPodPolicy(job, top, traits),
        ttl == null ? null : Durations.ofSeconds(ttl),
        deadline == null ? null : Durations.ofSeconds(deadline),
        backoffLimit == null ? traits.backoffLimit() : backoffLimit,
        policy.suspend(),
        !policy.managedBy().isEmpty() && !policy.managedBy().equals(CommonSpec.US));
  }

  private static <N extends Number> @Nullable N limit(
      JobReadContext job, String name, @Nullable N inPolicy, @Nullable N atTop) {
    return inPolicy != null
        ? job.atLeast(0, "spec.runPolicy." + name, inPolicy)
        : job.atLeast(0, "spec." + name, atTop);
  }

  private static CleanPodPolicy cleanPodPolicy(
      JobReadContext job, CommonSpec top, KindTraits traits) {
    boolean inPolicy = !top.policy().cleanPodPolicy().isEmpty();
    String text = inPolicy ? top.policy().cleanPodPolicy() : top.cleanPodPolicy();
    if (text.isEmpty()) {
      // Of the two defaults, the one that removes more.
      return Collections.max(
          List.of(job.defaults().retention().cleanPodPolicy(), traits.cleanPodPolicy()));
    }
    String field = inPolicy ? "spec.runPolicy.cleanPodPolicy" : "spec.cleanPodPolicy";
    return job.choose(field, text, CleanPodPolicy.IN_MANIFESTS, CleanPodPolicy.NONE);
  }

  private static @Nullable GangScheduling scheduling(
      JobReadContext job, Policy policy, JsonNode annotations, Workload workload) {
    String scheduler = job.defaults().gangScheduler();
    if (scheduler.isEmpty()) {
      return null;
    }
    for (Role role : workload.roles()) {
      String own = Json.text(role.template().newBuilder().spec(), "schedulerName");
      if (!own.isEmpty() && !own.equalsIgnoreCase(scheduler)) {
        job.warn(
            "SetPodTemplateSchedulerName",
            "%s keeps its scheduler %s, so %s will not place it with the rest"
                .formatted(role.name(), Words.quote(own), scheduler));
      }
    }
    Map<String, String> inherited = new TreeMap<>();
    annotations.forEachEntry((name, value) -> inherited.put(name, value.asString("")));
    inherited.remove(LAST_APPLIED);
    SchedulingPolicy asked = requireNonNullElse(policy.schedulingPolicy(), SchedulingPolicy.UNSET);
    return new GangScheduling(
        scheduler,
        job.atLeast(0, "spec.runPolicy.schedulingPolicy.minAvailable", asked.minAvailable()),
        asked.queue(),
        asked.minResources(),
        asked.priorityClass(),
        asked.scheduleTimeoutSeconds(),
        inherited);
  }
}
