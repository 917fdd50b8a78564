package io.coxswain.framework;

import io.coxswain.job.Schema;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One role of a {@code kubeflow.org} job, as written. */
public record ReplicaSpec(
    @Schema("How many pods. 1, by default.") @Nullable Integer replicas,
    @Schema("Always, OnFailure, Never or ExitCode.") String restartPolicy,
    @Schema(value = "The pod that each replica gets.", of = PodTemplateSpec.class)
        @Nullable JsonNode template) {}
