package io.coxswain.framework;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.GangScheduling;
import io.coxswain.model.Job;
import io.coxswain.model.JobSpec;
import io.coxswain.model.RestartRequest;
import io.coxswain.model.RunPolicy;
import io.coxswain.model.Workload;
import io.coxswain.model.status.RecoveryPolicy;
import io.coxswain.model.status.RestartMode;
import io.coxswain.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns a manifest of any kind into a {@link Job}, which includes all its problems and warnings.
 */
public final class JobReader {

  private JobReader() {}

  /**
   * Reads a job as a pure function of these arguments. They are the only inputs, and the kind sees
   * them through one {@link JobReadContext}.
   */
  public static Job read(Framework framework, JsonNode manifest, JobDefaults defaults) {
    JobReadContext job = new JobReadContext(framework, manifest, defaults);
    JsonNode metadata = manifest.path("metadata");
    CommonSpec common = framework.commonSpec(job);
    Workload workload = framework.describe(job);
    RunPolicy runPolicy = RunPolicyReader.read(job, framework, common, workload.traits());
    GangScheduling scheduling =
        RunPolicyReader.gangScheduling(
            job, common.policy(), metadata.path("annotations"), workload);
    JobValidator.check(job, workload);
    AnnotationReader.warnOfMisplacedSettings(job, metadata, workload);
    RetryRuleWarnings.check(job, workload);
    EvaluatorWarnings.check(job, common, runPolicy, workload);
    RestartRequest restartRequest = AnnotationReader.restartRequest(job, metadata);
    job.releaseManifest();
    RecoveryPolicy recovery = RecoveryPolicy.of(job.settings(), workload, job.status(), List.of());
    RestartMode restart = RestartModeReader.read(job, metadata, workload, recovery);
    OverriddenEnvWarnings.check(job, workload, recovery);
    return new Job(
        job.id(),
        metadata.path("resourceVersion").asLong(0),
        metadata.path("generation").asLong(0),
        requireNonNullElse(Json.time(metadata, "creationTimestamp"), Instant.EPOCH),
        metadata.hasNonNull("deletionTimestamp"),
        new JobSpec(
            workload,
            runPolicy,
            job.settings(),
            recovery,
            restart,
            scheduling,
            framework.scaledField().isPresent(),
            job.problems(),
            job.warnings(),
            labelsOf(metadata),
            job.awaited(),
            restartRequest),
        job.status());
  }

  /** Reads a job that no operator has seen, as it would be once its snapshot has been taken. */
  public static Job read(
      Framework framework, ObjectNode manifest, JobDefaults defaults, JsonNode referencedSpec) {
    ObjectNode copy = Json.object().setAll(manifest);
    copy.putObject("status").putObject("coxswain").put("snapshot", Json.write(referencedSpec));
    return read(framework, copy, defaults);
  }

  private static Map<String, String> labelsOf(JsonNode metadata) {
    JsonNode labels = metadata.path("labels");
    return labels.propertyNames().stream()
        .collect(Collectors.toUnmodifiableMap(key -> key, key -> Json.text(labels, key)));
  }
}
