package io.coxswain.framework.trainjob;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.framework.CommonSpec;
import io.coxswain.model.CrdSchemaHint;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A TrainJob's {@code spec}, as written. */
record TrainJobSpec(
    @CrdSchemaHint(
            value = "The runtime that the job starts from.",
            required = true,
            rule = "self == oldSelf",
            otherwise = "runtimeRef cannot be changed; create a new job instead")
        @Nullable RuntimeRef runtimeRef,
    @CrdSchemaHint(
            value = "What replaces the runtime's settings for the pods that train.",
            rule = "self == oldSelf",
            otherwise = "trainer cannot be changed; create a new job instead")
        @Nullable Trainer trainer,
    @CrdSchemaHint(
            value = "What the runtime's initializers fetch.",
            rule = "self == oldSelf",
            otherwise = "initializer cannot be changed; create a new job instead")
        @Nullable Initializers initializer,
    @CrdSchemaHint(
            value = "Changes to the runtime's pods, applied in order.",
            of = RuntimePatch.class,
            key = "manager")
        List<JsonNode> runtimePatches,
    @CrdSchemaHint(value = "Refused; use runtimePatches.", of = Object.class)
        List<JsonNode> podTemplateOverrides,
    @CrdSchemaHint("Refused; use runtimePatches.") Map<String, String> labels,
    @CrdSchemaHint("Refused; use runtimePatches.") Map<String, String> annotations) {

  static final String CONTROLLER = "trainer.kubeflow.org/trainjob-controller";

  /** The fields that other kinds have under {@code runPolicy}. */
  record Limits(
      @CrdSchemaHint(value = "Deletes all pods, until it is false again.", byDefault = "false")
          boolean suspend,
      @CrdSchemaHint("Fails the job this long after it is created or resumed.")
          @Nullable Long activeDeadlineSeconds,
      @CrdSchemaHint(
              value = "The controller that runs the job.",
              byDefault = "\"" + CONTROLLER + "\"",
              rule = "self == '" + CONTROLLER + "' || self == '" + CommonSpec.MULTIKUEUE + "'",
              otherwise = "use " + CONTROLLER + " or " + CommonSpec.MULTIKUEUE)
          String managedBy,
      @CrdSchemaHint("Which pods go when the job ends: None, Running (the default) or All.")
          String cleanPodPolicy,
      @CrdSchemaHint("Deletes the job this long after it ends.")
          @Nullable Integer ttlSecondsAfterFinished,
      @CrdSchemaHint("How many failures are retried. It overrides the runtime's limits.")
          @Nullable Integer backoffLimit) {}

  record RuntimeRef(
      @CrdSchemaHint(value = "The runtime's name.", required = true) String name,
      @CrdSchemaHint(value = "The runtime's API group.", byDefault = "\"trainer.kubeflow.org\"")
          String apiGroup,
      @CrdSchemaHint(
              value = "ClusterTrainingRuntime, or TrainingRuntime for one in the job's namespace.",
              byDefault = "\"ClusterTrainingRuntime\"")
          String kind) {}

  record Trainer(
      String image,
      List<String> command,
      List<String> args,
      @CrdSchemaHint(value = "Merged with the runtime's, by name.", of = EnvVar.class, key = "name")
          List<JsonNode> env,
      @CrdSchemaHint("How many pods train.") @Nullable Integer numNodes,
      @CrdSchemaHint(
              value = "Processes in each pod. Under torch also auto, cpu or gpu.",
              of = Quantity.class)
          @Nullable JsonNode numProcPerNode,
      @CrdSchemaHint(
              value = "Merged with the runtime's, by resource.",
              of = ResourceRequirements.class)
          @Nullable JsonNode resourcesPerNode) {

    static final Trainer UNSET = new Trainer("", List.of(), List.of(), List.of(), null, null, null);
  }

  record Initializers(@Nullable Initializer dataset, @Nullable Initializer model) {}

  record Initializer(
      @CrdSchemaHint("Becomes the variable STORAGE_URI.") String storageUri,
      @CrdSchemaHint(value = "Merged with the runtime's, by name.", of = EnvVar.class, key = "name")
          List<JsonNode> env,
      @CrdSchemaHint(
              value = "A Secret whose keys become variables.",
              of = LocalObjectReference.class)
          @Nullable JsonNode secretRef) {}

  Trainer trainerOrUnset() {
    return requireNonNullElse(trainer, Trainer.UNSET);
  }

  // A patch is merged as JSON, so the records below only give the CRD its schema.

  record RuntimePatch(
      @CrdSchemaHint(value = "Who wrote the patch.", required = true) String manager,
      @Nullable Instant time,
      @Nullable SpecPatch trainingRuntimeSpec) {}

  record SpecPatch(@Nullable JobSetPatch template) {}

  record JobSetPatch(RuntimeSpec.@Nullable Metadata metadata, @Nullable GroupsPatch spec) {}

  record GroupsPatch(
      @CrdSchemaHint(value = "By the name of the runtime's entry.", key = "name")
          List<GroupPatch> replicatedJobs) {}

  record GroupPatch(
      @CrdSchemaHint(value = "The entry to patch.", required = true) String name,
      @Nullable JobPatch template) {}

  record JobPatch(RuntimeSpec.@Nullable Metadata metadata, @Nullable JobSpecPatch spec) {}

  record JobSpecPatch(@Nullable PodPatch template) {}

  record PodPatch(RuntimeSpec.@Nullable Metadata metadata, @Nullable PodSpecPatch spec) {}

  record PodSpecPatch(
      Map<String, String> nodeSelector,
      @CrdSchemaHint(value = "Merged.", of = Affinity.class) @Nullable JsonNode affinity,
      @CrdSchemaHint(value = "Replace the runtime's.", of = Toleration.class)
          List<JsonNode> tolerations,
      @CrdSchemaHint(value = "Merged by name.", of = PodSchedulingGate.class)
          List<JsonNode> schedulingGates,
      String serviceAccountName,
      @CrdSchemaHint(value = "Each replaces the one of its name.", of = Volume.class)
          List<JsonNode> volumes,
      @CrdSchemaHint(value = "Merged by name.", of = LocalObjectReference.class)
          List<JsonNode> imagePullSecrets,
      @CrdSchemaHint(value = "Merged.", of = PodSecurityContext.class)
          @Nullable JsonNode securityContext,
      @Nullable Long terminationGracePeriodSeconds,
      List<ContainerPatch> containers,
      List<ContainerPatch> initContainers) {}

  record ContainerPatch(
      @CrdSchemaHint(value = "The container to patch.", required = true) String name,
      @CrdSchemaHint(value = "Merged by name.", of = EnvVar.class) List<JsonNode> env,
      @CrdSchemaHint(value = "Merged by path.", of = VolumeMount.class) List<JsonNode> volumeMounts,
      @CrdSchemaHint(value = "Merged.", of = SecurityContext.class)
          @Nullable JsonNode securityContext) {}
}
