package io.coxswain.framework.kubeflow;

import io.coxswain.model.CrdField;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One role of a {@code kubeflow.org} job, as written. */
public record ReplicaSpec(
    @CrdField("How many pods. 1, by default.") @Nullable Integer replicas,
    @CrdField("Always, OnFailure, Never or ExitCode.") String restartPolicy,
    @CrdField(value = "The pod that each replica gets.", of = PodTemplateSpec.class)
        @Nullable JsonNode template) {}
