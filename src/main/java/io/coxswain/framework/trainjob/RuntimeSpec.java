package io.coxswain.framework.trainjob;

import io.coxswain.model.CrdSchemaHint;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The {@code spec} of a TrainingRuntime or a ClusterTrainingRuntime, as written. The fields that
 * are refused are here too, since the API server would otherwise drop them in silence.
 */
record RuntimeSpec(
    @CrdSchemaHint("How many pods train, and what they are told of each other.")
        @Nullable MlPolicy mlPolicy,
    @CrdSchemaHint("The gang scheduler that gets a PodGroup for each job.")
        @Nullable PodGroupPolicy podGroupPolicy,
    @CrdSchemaHint("The job's pods, in the form of a JobSet.") @Nullable JobSetTemplate template) {

  static final String REFUSED = "Refused.";

  record Metadata(
      String name, String namespace, Map<String, String> labels, Map<String, String> annotations) {}

  record MlPolicy(
      @CrdSchemaHint(value = "How many pods train.", byDefault = "1") @Nullable Integer numNodes,
      @Nullable Torch torch,
      @CrdSchemaHint(value = "Sets the variables of jax.distributed.", of = Object.class)
          @Nullable JsonNode jax,
      @CrdSchemaHint(value = "Sets the variables of XGBoost's tracker.", of = Object.class)
          @Nullable JsonNode xgboost,
      @Nullable Mpi mpi,
      @CrdSchemaHint(value = REFUSED, of = Object.class) @Nullable JsonNode flux) {}

  record Torch(
      @CrdSchemaHint(value = "For a job that sets none.", of = Quantity.class)
          @Nullable JsonNode numProcPerNode,
      @CrdSchemaHint("Other containers that get torchrun's variables.")
          @Nullable EnvInjection envInjection,
      @CrdSchemaHint(value = REFUSED, of = Object.class) @Nullable JsonNode elasticPolicy) {}

  record EnvInjection(List<EnvTarget> targets) {}

  record EnvTarget(String jobName, List<String> containerNames) {}

  record Mpi(
      @CrdSchemaHint(value = "Slots on each node, unless it has more GPUs.", byDefault = "1")
          @Nullable Integer numProcPerNode,
      @CrdSchemaHint(value = "OpenMPI.", byDefault = "\"OpenMPI\"") String mpiImplementation,
      @CrdSchemaHint(value = "Where each pod gets the SSH key.", byDefault = "\"/root/.ssh\"")
          String sshAuthMountPath,
      @CrdSchemaHint(value = "Whether the launcher counts as a node.", byDefault = "false")
          boolean runLauncherAsNode) {}

  record PodGroupPolicy(@Nullable Coscheduling coscheduling, @Nullable Volcano volcano) {}

  record Coscheduling(
      @CrdSchemaHint(value = "How long places are held for a partial group.", byDefault = "60")
          @Nullable Integer scheduleTimeoutSeconds) {}

  record Volcano(
      @CrdSchemaHint(value = "Copied to the PodGroup.", of = Object.class)
          @Nullable JsonNode networkTopology) {}

  record JobSetTemplate(@Nullable Metadata metadata, @Nullable JobSet spec) {}

  record JobSet(
      @CrdSchemaHint(value = "The groups of pods.", key = "name")
          List<ReplicatedJob> replicatedJobs,
      @Nullable Network network,
      @Nullable SuccessPolicy successPolicy,
      @Nullable FailurePolicy failurePolicy,
      @Nullable StartupPolicy startupPolicy,
      @CrdSchemaHint("The pod whose address every pod gets as a label.")
          @Nullable Coordinator coordinator,
      List<ClaimPolicy> volumeClaimPolicies,
      @CrdSchemaHint("The TTL of a job that sets none.") @Nullable Integer ttlSecondsAfterFinished,
      @CrdSchemaHint("Overridden by the job's.") boolean suspend,
      @CrdSchemaHint(REFUSED) String managedBy) {}

  record ReplicatedJob(
      @CrdSchemaHint(value = "The group's name.", required = true) String name,
      @CrdSchemaHint(value = "Only sets labels.", byDefault = "\"default\"") String groupName,
      @CrdSchemaHint(value = "How many copies of the Job there are.", byDefault = "1")
          @Nullable Integer replicas,
      @CrdSchemaHint("Earlier groups that must be Ready or Complete first.")
          List<DependsOn> dependsOn,
      @Nullable JobTemplate template) {}

  record DependsOn(String name, String status) {}

  record JobTemplate(@Nullable Metadata metadata, @Nullable BatchJob spec) {}

  record BatchJob(
      @CrdSchemaHint(value = "The pod.", of = PodTemplateSpec.class) @Nullable JsonNode template,
      @CrdSchemaHint("How many pods, unless the group trains. 1, by default.")
          @Nullable Integer parallelism,
      @CrdSchemaHint("Must equal parallelism.") @Nullable Integer completions,
      @CrdSchemaHint("Every pod gets an index, whatever this says.") String completionMode,
      @CrdSchemaHint("How many failures are retried. 6, by default.")
          @Nullable Integer backoffLimit,
      @Nullable PodFailurePolicy podFailurePolicy,
      @CrdSchemaHint("A pod is always replaced only once it has gone.") String podReplacementPolicy,
      @CrdSchemaHint("Overridden by the job's.") boolean suspend,
      @CrdSchemaHint(REFUSED) @Nullable Long activeDeadlineSeconds,
      @CrdSchemaHint(REFUSED) @Nullable Integer backoffLimitPerIndex,
      @CrdSchemaHint(REFUSED) @Nullable Integer maxFailedIndexes,
      @CrdSchemaHint(REFUSED) @Nullable Integer ttlSecondsAfterFinished,
      @CrdSchemaHint(REFUSED) @Nullable Boolean manualSelector,
      @CrdSchemaHint(REFUSED) String managedBy,
      @CrdSchemaHint(value = REFUSED, of = Object.class) @Nullable JsonNode selector,
      @CrdSchemaHint(value = REFUSED, of = Object.class) @Nullable JsonNode successPolicy) {}

  record PodFailurePolicy(List<PodFailureRule> rules) {}

  record PodFailureRule(
      @CrdSchemaHint("FailJob, Ignore or Count.") String action,
      @Nullable OnExitCodes onExitCodes,
      List<OnPodCondition> onPodConditions) {}

  record OnExitCodes(
      String containerName, @CrdSchemaHint("In or NotIn.") String operator, List<Integer> values) {}

  record OnPodCondition(String type, String status) {}

  record Network(
      @CrdSchemaHint("The name of the Service. The job's, by default.") String subdomain,
      @Nullable Boolean enableDNSHostnames,
      @Nullable Boolean publishNotReadyAddresses) {}

  record SuccessPolicy(
      @CrdSchemaHint("All or Any.") String operator,
      @CrdSchemaHint("The groups that decide. All, by default.")
          List<String> targetReplicatedJobs) {}

  record FailurePolicy(
      int maxRestarts,
      @CrdSchemaHint("Recreate or BlockingRecreate. Both wait for the old pods to go.")
          String restartStrategy,
      @CrdSchemaHint("The first that matches decides.") List<FailureRule> rules) {}

  record FailureRule(
      String name,
      @CrdSchemaHint("FailJobSet, RestartJobSet or RestartJobSetAndIgnoreMaxRestarts.")
          String action,
      List<String> onJobFailureReasons,
      @CrdSchemaHint(REFUSED) List<String> onJobFailureMessagePatterns,
      List<String> targetReplicatedJobs) {}

  record StartupPolicy(@CrdSchemaHint("AnyOrder or InOrder.") String startupPolicyOrder) {}

  record Coordinator(String replicatedJob, int jobIndex, int podIndex) {}

  record ClaimPolicy(List<ClaimTemplate> templates, @Nullable Retention retentionPolicy) {}

  record ClaimTemplate(
      String apiVersion,
      String kind,
      @Nullable Metadata metadata,
      @CrdSchemaHint(value = "The claim.", of = PersistentVolumeClaimSpec.class)
          @Nullable JsonNode spec,
      @CrdSchemaHint(value = "Not used.", of = Object.class) @Nullable JsonNode status) {}

  record Retention(@CrdSchemaHint("Delete, the default, or Retain.") String whenDeleted) {}
}
