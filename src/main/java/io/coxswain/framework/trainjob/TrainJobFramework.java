package io.coxswain.framework.trainjob;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.framework.CommonSpec;
import io.coxswain.framework.Framework;
import io.coxswain.framework.JobReadContext;
import io.coxswain.framework.StatusFormat;
import io.coxswain.framework.kubeflow.XGBoostFramework;
import io.coxswain.framework.mpi.MpiCluster;
import io.coxswain.model.ChildKind;
import io.coxswain.model.CleanPodPolicy;
import io.coxswain.model.DesiredResource;
import io.coxswain.model.GangScheduling;
import io.coxswain.model.KindTraits;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.Workload;
import io.coxswain.model.observed.ObjectReference;
import io.coxswain.model.rules.StartRules;
import io.coxswain.model.rules.SuccessRule;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Describes Kubeflow Trainer's TrainJob. Its pods come from a runtime, which is a template for a
 * JobSet. No JobSet is made: the job owns the pods that it would have had.
 */
public final class TrainJobFramework implements Framework {
  private static final String GROUP = "trainer.kubeflow.org";
  private static final ResourceKind RUNTIME = trainerKind("TrainingRuntime");
  private static final ResourceKind CLUSTER_RUNTIME = trainerKind("ClusterTrainingRuntime");
  private static final Pattern OBJECT_NAME =
      Pattern.compile("[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?");

  /** The workload of a job that does not have its runtime. */
  private static final Workload EMPTY =
      Workload.of(
          List.of(),
          "",
          SuccessRule.ALL,
          new RoleDependencies(
              Set.of(),
              "the job's runtime has not been read",
              Set.of(),
              /* hasParameterServers= */ false,
              "",
              StartRules.NONE),
          (replica, pod) -> {});

  @Override
  public ResourceKind kind() {
    return trainerKind("TrainJob");
  }

  @Override
  public String label() {
    return kind().singular();
  }

  @Override
  public Class<? extends Record> specModel() {
    return TrainJobSpec.class;
  }

  @Override
  public Class<? extends Record> commonSpecModel() {
    return TrainJobSpec.Limits.class;
  }

  @Override
  public CommonSpec commonSpec(JobReadContext job) {
    TrainJobSpec.Limits limits = job.spec(TrainJobSpec.Limits.class);
    return new CommonSpec(
        new CommonSpec.Policy("", null, null, null, limits.suspend(), limits.managedBy(), null),
        limits.cleanPodPolicy(),
        limits.ttlSecondsAfterFinished(),
        job.atLeast(1, "spec.activeDeadlineSeconds", limits.activeDeadlineSeconds()),
        limits.backoffLimit());
  }

  @Override
  public String runPolicyPath() {
    return "spec";
  }

  @Override
  public String controllerName() {
    return TrainJobSpec.CONTROLLER;
  }

  @Override
  public Optional<Class<? extends Record>> statusModel() {
    return Optional.of(TrainJobStatus.class);
  }

  @Override
  public StatusFormat statusFormat() {
    return new TrainJobStatusFormat();
  }

  @Override
  public String crdFolder() {
    return "trainer";
  }

  @Override
  public List<ReferencedKind> referencedKinds() {
    return Stream.of(RUNTIME, CLUSTER_RUNTIME)
        .map(
            kind ->
                new ReferencedKind(
                    kind, kind.equals(RUNTIME), RuntimeSpec.class, name -> plainJob(kind, name)))
        .toList();
  }

  @Override
  public List<ChildKind> otherChildKinds() {
    return Stream.concat(MpiCluster.CHILD_KINDS.stream(), Stream.of(ChildKind.CLAIM)).toList();
  }

  @Override
  public boolean choosesGangScheduler() {
    return true;
  }

  @Override
  public Workload describe(JobReadContext job) {
    TrainJobSpec spec = job.spec(TrainJobSpec.class);
    checkOwnFields(job, spec);
    ObjectReference reference = runtimeOf(job, spec.runtimeRef());
    ObjectNode snapshot = reference == null ? null : job.snapshotOf(reference).orElse(null);
    if (reference == null || snapshot == null) {
      return EMPTY;
    }
    RuntimePatches.apply(job, spec.runtimePatches(), snapshot);
    return describe(
        new TrainingRuntime(job, reference, job.spec(reference, snapshot, RuntimeSpec.class)),
        spec);
  }

  private static Workload describe(TrainingRuntime runtime, TrainJobSpec spec) {
    checkPolicy(runtime);
    List<JobGroup> groups = JobGroupReader.read(runtime, spec);
    JobRoles roles =
        new JobRoles(
            runtime, groups, runtime.job().spec(TrainJobSpec.Limits.class).backoffLimit() != null);
    JobSetLayout layout = JobSetLayout.of(runtime, groups);
    VolumeClaims claims = VolumeClaims.of(runtime);
    PolicyVariables variables = PolicyVariables.of(runtime, spec.trainerOrUnset(), layout);
    Optional<MpiPolicy> mpi = MpiPolicy.of(runtime, spec.trainerOrUnset(), layout, roles);
    SuccessRule rule = roles.successRule();
    List<DesiredResource> resources = new ArrayList<>(layout.service(runtime.network()));
    resources.addAll(claims.byVolume().values());
    mpi.ifPresent(policy -> resources.addAll(policy.resources()));
    return new Workload(
        roles.all(),
        roles.successRoles(rule, mpi.map(MpiPolicy::nodes).stream().toList()),
        rule,
        mpi.map(policy -> policy.cluster().dependencies())
            .orElseGet(() -> RoleDependencies.synchronous(roles.of(roles.training())))
            .withStartRules(new GroupOrder(groups, roles)),
        (replica, pod) -> {
          JobGroup group = layout.groupOf(replica);
          claims.configure(pod);
          variables.configure(group, pod);
          mpi.ifPresent(policy -> policy.configure(group, pod));
          layout.configure(replica, pod);
        },
        /* hasServices= */ false,
        List.copyOf(resources),
        traits(runtime, groups, roles));
  }

  private static KindTraits traits(TrainingRuntime runtime, List<JobGroup> groups, JobRoles roles) {
    Integer ttl =
        runtime
            .job()
            .atLeast(
                0,
                runtime.field(TrainingRuntime.JOB_SET + ".ttlSecondsAfterFinished"),
                runtime.jobSet().ttlSecondsAfterFinished());
    String needsNewPods =
        TrainingRuntime.isSet(runtime.policy().xgboost()) ? XGBoostFramework.NEEDS_NEW_PODS : "";
    return new KindTraits(
        CleanPodPolicy.RUNNING,
        ttl == null ? null : Durations.ofSeconds(ttl),
        roles.backoffLimit(),
        runtime.policy().mpi() == null ? needsNewPods : MpiCluster.NEEDS_NEW_PODS,
        /* elasticity= */ null,
        podGroup(runtime, roles),
        (job, next, live) -> TrainJobStatus.of(groups, next, live));
  }

  private static GangScheduling.Defaults podGroup(TrainingRuntime runtime, JobRoles roles) {
    RuntimeSpec.PodGroupPolicy policy =
        requireNonNullElse(
            runtime.spec().podGroupPolicy(), new RuntimeSpec.PodGroupPolicy(null, null));
    String queue = runtime.annotations().getOrDefault(GangScheduling.QUEUE_ANNOTATION, "");
    RuntimeSpec.Volcano volcano = policy.volcano();
    RuntimeSpec.Coscheduling coscheduling = policy.coscheduling();
    if (volcano != null && coscheduling != null) {
      runtime.refuse("spec.podGroupPolicy", "it names two schedulers", "keep one");
    }
    if (coscheduling != null) {
      return new GangScheduling.Defaults(
          ChildKind.PLUGIN_GROUP,
          "",
          "",
          requireNonNullElse(coscheduling.scheduleTimeoutSeconds(), 60),
          Map.of(),
          /* fillsInLimits= */ true);
    }
    return new GangScheduling.Defaults(
        volcano == null ? null : ChildKind.VOLCANO_GROUP,
        queue,
        roles.priorityClass(),
        null,
        volcano != null && volcano.networkTopology() instanceof ObjectNode topology
            ? Map.of("networkTopology", topology)
            : Map.of(),
        /* fillsInLimits= */ true);
  }

  private static @Nullable ObjectReference runtimeOf(
      JobReadContext job, TrainJobSpec.@Nullable RuntimeRef written) {
    int problems = job.problemCount();
    TrainJobSpec.RuntimeRef reference =
        requireNonNullElse(written, new TrainJobSpec.RuntimeRef("", "", ""));
    job.choose("spec.runtimeRef.apiGroup", reference.apiGroup(), List.of(GROUP), GROUP);
    String kind =
        job.choose(
            "spec.runtimeRef.kind",
            reference.kind(),
            List.of(CLUSTER_RUNTIME.name(), RUNTIME.name()),
            CLUSTER_RUNTIME.name());
    if (!OBJECT_NAME.matcher(reference.name()).matches()) {
      job.refuse(
          "spec.runtimeRef.name",
          MessageText.quote(reference.name()) + " cannot be the name of a runtime",
          "kubectl get clustertrainingruntimes lists them");
    }
    if (job.problemCount() > problems) {
      return null;
    }
    return kind.equals(RUNTIME.name())
        ? new ObjectReference(RUNTIME, job.id().namespace(), reference.name())
        : new ObjectReference(CLUSTER_RUNTIME, "", reference.name());
  }

  private static void checkOwnFields(JobReadContext job, TrainJobSpec spec) {
    job.atLeast(1, "spec.trainer.numNodes", spec.trainerOrUnset().numNodes());
    BiConsumer<String, Boolean> refuseUnless =
        (field, isEmpty) -> {
          if (!isEmpty) {
            job.refuse(field, "Kubeflow Trainer 2.2 removed this field", "use spec.runtimePatches");
          }
        };
    refuseUnless.accept("spec.podTemplateOverrides", spec.podTemplateOverrides().isEmpty());
    refuseUnless.accept("spec.labels", spec.labels().isEmpty());
    refuseUnless.accept("spec.annotations", spec.annotations().isEmpty());
  }

  private static void checkPolicy(TrainingRuntime runtime) {
    RuntimeSpec.MlPolicy policy = runtime.policy();
    long policies =
        Stream.of(policy.torch(), policy.jax(), policy.xgboost(), policy.mpi())
            .filter(TrainingRuntime::isSet)
            .count();
    if (policies > 1) {
      runtime.refuse(
          "spec.mlPolicy", "it has more than one of torch, jax, xgboost and mpi", "keep one");
    }
    if (policies > 0 && Boolean.FALSE.equals(runtime.network().enableDNSHostnames())) {
      runtime.refuse(
          TrainingRuntime.JOB_SET + ".network.enableDNSHostnames",
          "it is false, but the policy gives the pods each other's names",
          "remove it");
    }
    runtime.refuseIfSet("spec.mlPolicy.flux", policy.flux(), "use the mpi policy");
    runtime.refuseIfSet(
        "spec.mlPolicy.torch.elasticPolicy",
        policy.torch() == null ? null : policy.torch().elasticPolicy(),
        "use an elastic PyTorchJob");
    runtime.refuseIfSet(
        TrainingRuntime.JOB_SET + ".managedBy",
        runtime.jobSet().managedBy(),
        "set it on the TrainJob");
  }

  /** A runtime may leave the image to its jobs. */
  private static JsonNode plainJob(ResourceKind kind, String name) {
    ObjectNode spec = Json.object();
    spec.putObject("runtimeRef").put("kind", kind.name()).put("name", name);
    spec.putObject("trainer").put("image", "trainer");
    return spec;
  }

  private static ResourceKind trainerKind(String name) {
    return new ResourceKind(GROUP, "v1alpha1", name, name.toLowerCase(Locale.ROOT) + "s");
  }
}
