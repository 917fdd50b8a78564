package io.coxswain.framework.kubeflow;

import io.coxswain.model.CrdSchemaHint;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One role of a {@code kubeflow.org} job, as written. */
public record ReplicaSpec(
    @CrdSchemaHint("How many pods. 1, by default.") @Nullable Integer replicas,
    @CrdSchemaHint("Always, OnFailure, Never or ExitCode.") String restartPolicy,
    @CrdSchemaHint(value = "The pod that each replica gets.", of = PodTemplateSpec.class)
        @Nullable JsonNode template) {}
