package io.coxswain.framework.trainjob;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.framework.JobReadContext;
import io.coxswain.framework.JobValidator;
import io.coxswain.framework.trainjob.RuntimeSpec.BatchJob;
import io.coxswain.framework.trainjob.RuntimeSpec.ReplicatedJob;
import io.coxswain.framework.trainjob.TrainJobSpec.Initializer;
import io.coxswain.framework.trainjob.TrainJobSpec.Trainer;
import io.coxswain.model.Workload;
import io.coxswain.model.template.PodTemplate;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a runtime's groups, and merges the job's trainer and initializers into them. */
final class JobGroupReader {
  private static final String STEP_LABEL = "trainer.kubeflow.org/trainjob-ancestor-step";
  private static final String EXCLUSIVE_PLACEMENT = "alpha.jobset.sigs.k8s.io/exclusive-topology";
  private static final String INITIALIZER_VOLUME = "initializer";
  private static final int MAX_JOBS = 100;
  private static final BatchJob NO_JOB = Json.read(Json.object(), BatchJob.class);

  private final JobReadContext job;
  private final TrainingRuntime runtime;
  private final TrainJobSpec spec;
  private final Trainer trainer;
  private final List<JobGroup> groups = new ArrayList<>();

  private JobGroupReader(TrainingRuntime runtime, TrainJobSpec spec) {
    this.job = runtime.job();
    this.runtime = runtime;
    this.spec = spec;
    this.trainer = spec.trainerOrUnset();
  }

  /** The groups in the runtime's order. One that is refused for its name or size is left out. */
  static List<JobGroup> read(TrainingRuntime runtime, TrainJobSpec spec) {
    JobGroupReader reader = new JobGroupReader(runtime, spec);
    List<ReplicatedJob> entries = runtime.jobSet().replicatedJobs();
    for (int index = 0; index < entries.size(); index++) {
      reader.add(
          entries.get(index), "%s.replicatedJobs[%d]".formatted(TrainingRuntime.JOB_SET, index));
    }
    reader.checkSteps();
    runtime.refuseIfSet(
        "spec.template.metadata.annotations[" + EXCLUSIVE_PLACEMENT + "]",
        runtime.annotations().get(EXCLUSIVE_PLACEMENT),
        "use pod affinity");
    return List.copyOf(reader.groups);
  }

  static BatchJob jobOf(ReplicatedJob entry) {
    return Optional.ofNullable(entry.template()).map(RuntimeSpec.JobTemplate::spec).orElse(NO_JOB);
  }

  private void add(ReplicatedJob entry, String path) {
    Optional<RuntimeSpec.Metadata> metadata =
        Optional.ofNullable(entry.template()).map(RuntimeSpec.JobTemplate::metadata);
    String step = metadata.map(each -> each.labels().get(STEP_LABEL)).orElse("");
    runtime.refuseIfSet(
        path + ".template.metadata.annotations[" + EXCLUSIVE_PLACEMENT + "]",
        metadata.map(each -> each.annotations().get(EXCLUSIVE_PLACEMENT)).orElse(null),
        "use pod affinity");
    BatchJob batchJob = jobOf(entry);
    refuseUnsupported(batchJob, path + ".template.spec");
    int jobs =
        requireNonNullElse(job.atLeast(0, runtime.field(path + ".replicas"), entry.replicas()), 1);
    int pods = podsOf(entry.name(), step, batchJob, path + ".template.spec");
    if (!JobValidator.checkDnsLabel(job, runtime.field(path + ".name"), entry.name())
        || !fits(entry.name(), step, jobs, pods, path)) {
      return;
    }
    groups.add(
        new JobGroup(
            entry.name(),
            path,
            step,
            entry.groupName().isEmpty() ? "default" : entry.groupName(),
            pods == 0 ? 0 : jobs,
            pods,
            template(
                entry.name(), step, batchJob, path + ".template.spec.template.spec.containers"),
            dependencies(entry, path)));
  }

  private void refuseUnsupported(BatchJob batchJob, String path) {
    runtime.refuseIfSet(
        path + ".activeDeadlineSeconds",
        batchJob.activeDeadlineSeconds(),
        "set it on the TrainJob, or on the pod");
    runtime.refuseIfSet(
        path + ".ttlSecondsAfterFinished",
        batchJob.ttlSecondsAfterFinished(),
        "set it on the TrainJob");
    runtime.refuseIfSet(
        path + ".backoffLimitPerIndex", batchJob.backoffLimitPerIndex(), "use backoffLimit");
    runtime.refuseIfSet(
        path + ".maxFailedIndexes", batchJob.maxFailedIndexes(), "use backoffLimit");
    runtime.refuseIfSet(
        path + ".successPolicy",
        batchJob.successPolicy(),
        "use the successPolicy beside replicatedJobs");
    runtime.refuseIfSet(path + ".selector", batchJob.selector(), "remove it");
    runtime.refuseIfSet(
        path + ".manualSelector",
        Boolean.TRUE.equals(batchJob.manualSelector()) ? true : null,
        "remove it");
    runtime.refuseIfSet(path + ".managedBy", batchJob.managedBy(), "set it on the TrainJob");
  }

  /** These are Kubeflow Trainer's counts, by which Kueue reserves quota. */
  private int podsOf(String name, String step, BatchJob batchJob, String path) {
    RuntimeSpec.Mpi mpi = runtime.policy().mpi();
    Integer nodes = trainer.numNodes();
    if (mpi != null && name.equals(JobGroup.LAUNCHER)) {
      return 1;
    }
    if (mpi != null && name.equals(JobGroup.NODE) && nodes != null) {
      return Math.max(1, mpi.runLauncherAsNode() ? nodes - 1 : nodes);
    }
    if (step.equals(JobGroup.TRAINER)) {
      Integer byDefault =
          job.atLeast(1, runtime.field("spec.mlPolicy.numNodes"), runtime.policy().numNodes());
      return Math.max(1, requireNonNullElse(nodes, requireNonNullElse(byDefault, 1)));
    }
    int pods =
        requireNonNullElse(
            job.atLeast(0, runtime.field(path + ".parallelism"), batchJob.parallelism()), 1);
    if (requireNonNullElse(batchJob.completions(), pods) != pods) {
      runtime.refuse(
          path + ".completions",
          "it differs from parallelism, and all pods of a group run at once",
          "use " + pods);
    }
    return pods;
  }

  private boolean fits(String name, String step, int jobs, int pods, String path) {
    int problems = job.problemCount();
    if (groups.stream()
        .anyMatch(
            group ->
                group.name().equals(name)
                    || group.roleKeys().contains(name)
                    || (jobs > 1 && group.name().matches(name + "-\\d+")))) {
      runtime.refuse(
          path + ".name", MessageText.quote(name) + " clashes with an earlier group", "rename one");
    } else if (jobs > MAX_JOBS - groups.stream().mapToInt(JobGroup::jobs).sum()) {
      runtime.refuse(
          path + ".replicas",
          "it takes the job past " + MAX_JOBS + " Jobs",
          "use fewer, with more pods each");
    } else if ((long) jobs * pods
        > Workload.MAX_REPLICAS
            - groups.stream().mapToInt(group -> group.jobs() * group.pods()).sum()) {
      job.refuse(
          trainer.numNodes() == null ? runtime.field(path) : "spec.trainer.numNodes",
          "it takes the job past 10,000 pods",
          "use fewer");
    } else if (jobs != 1
        && List.of(JobGroup.TRAINER, JobGroup.DATASET, JobGroup.MODEL).contains(step)) {
      runtime.refuse(
          path + ".replicas", "the group of the %s has %d".formatted(step, jobs), "use 1");
    } else if (!step.isEmpty() && groups.stream().anyMatch(group -> group.step().equals(step))) {
      runtime.refuse(
          path + ".template.metadata.labels",
          "an earlier group is the " + MessageText.quote(step) + " too",
          "label only one");
    }
    return job.problemCount() == problems;
  }

  private List<JobGroup.Dependency> dependencies(ReplicatedJob entry, String path) {
    List<JobGroup.Dependency> dependencies = new ArrayList<>();
    RuntimeSpec.StartupPolicy startup = runtime.jobSet().startupPolicy();
    if (startup != null
        && !groups.isEmpty()
        && runtime
            .choose(
                TrainingRuntime.JOB_SET + ".startupPolicy.startupPolicyOrder",
                startup.startupPolicyOrder(),
                "AnyOrder",
                "InOrder")
            .equals("InOrder")) {
      dependencies.add(new JobGroup.Dependency(groups.get(groups.size() - 1).name(), false));
    }
    for (int index = 0; index < entry.dependsOn().size(); index++) {
      RuntimeSpec.DependsOn each = entry.dependsOn().get(index);
      String at = path + ".dependsOn[" + index + "]";
      boolean complete =
          runtime.choose(at + ".status", each.status(), "Ready", "Complete").equals("Complete");
      if (groups.stream().anyMatch(group -> group.name().equals(each.name()))) {
        dependencies.add(new JobGroup.Dependency(each.name(), complete));
      } else {
        runtime.refuse(
            at + ".name",
            "no earlier group is named " + MessageText.quote(each.name()),
            "list that group first");
      }
    }
    return dependencies.stream().distinct().toList();
  }

  private PodTemplate template(String name, String step, BatchJob batchJob, String path) {
    ObjectNode template = batchJob.template() instanceof ObjectNode given ? given : Json.object();
    JsonNode containers = template.at("/spec/containers");
    RuntimeSpec.Mpi mpi = runtime.policy().mpi();
    boolean isMpiNode = mpi != null && name.equals(JobGroup.NODE);
    String mainName =
        switch (step) {
          case JobGroup.TRAINER -> JobGroup.NODE;
          case JobGroup.DATASET, JobGroup.MODEL -> step;
          default -> isMpiNode ? JobGroup.NODE : Json.text(containers.path(0), "name");
        };
    if (!(containers
            .valueStream()
            .filter(each -> Json.text(each, "name").equals(mainName))
            .findFirst()
            .orElse(null)
        instanceof ObjectNode main)) {
      runtime.refuse(
          path,
          mainName.isEmpty()
              ? "the group has no container"
              : "no container is named " + MessageText.quote(mainName),
          "add one");
      return PodTemplate.of(template, mainName, 0);
    }
    if (step.equals(JobGroup.TRAINER)) {
      setProgram(main);
    }
    if (step.equals(JobGroup.TRAINER) || (isMpiNode && mpi != null && mpi.runLauncherAsNode())) {
      setEnvAndResources(main);
    }
    initializerOf(step).ifPresent(initializer -> setStorage(main, initializer, path));
    for (int index = 0; index < containers.size(); index++) {
      if (Json.text(containers.get(index), "image").isBlank()) {
        runtime.refuse(path + "[" + index + "].image", "the container has no image", "name one");
      }
    }
    return PodTemplate.of(template, mainName, 0);
  }

  private void setProgram(ObjectNode container) {
    if (!trainer.image().isEmpty()) {
      container.put("image", trainer.image());
    }
    if (!trainer.command().isEmpty()) {
      trainer.command().forEach(container.putArray("command")::add);
    }
    if (!trainer.args().isEmpty()) {
      trainer.args().forEach(container.putArray("args")::add);
    }
    // Kubeflow Trainer runs a runtime's own command as it is written.
    if (runtime.policy().torch() != null && trainer.command().equals(List.of("tune", "run"))) {
      job.refuse(
          "spec.trainer.command",
          "Coxswain does not do the torchtune rewriting that the command [tune, run] asks for",
          "give the whole command, with its recipe and config");
    }
  }

  private void setEnvAndResources(ObjectNode container) {
    addEnv(container, trainer.env());
    JsonNode resources = requireNonNullElse(trainer.resourcesPerNode(), Json.object());
    for (String amounts : List.of("requests", "limits")) {
      resources
          .path(amounts)
          .forEachEntry(
              (name, amount) ->
                  container
                      .withObjectProperty("resources")
                      .withObjectProperty(amounts)
                      .set(name, amount));
    }
    if (!resources.path("claims").isEmpty()) {
      RuntimePatches.upsert(
          container.withObjectProperty("resources").withArrayProperty("claims"),
          "name",
          resources.path("claims"));
    }
  }

  private void setStorage(ObjectNode container, Initializer initializer, String path) {
    if (container
        .path("volumeMounts")
        .valueStream()
        .noneMatch(mount -> Json.text(mount, "name").equals(INITIALIZER_VOLUME))) {
      runtime.refuse(
          path,
          "the initializer does not mount the volume " + INITIALIZER_VOLUME,
          "mount it, or what it fetches is lost");
    }
    if (!initializer.storageUri().isEmpty()) {
      addEnv(
          container,
          List.of(Json.object().put("name", "STORAGE_URI").put("value", initializer.storageUri())));
    }
    addEnv(container, initializer.env());
    if (initializer.secretRef() instanceof ObjectNode secret) {
      container.withArrayProperty("envFrom").addObject().set("secretRef", secret);
    }
  }

  private static void addEnv(ObjectNode container, List<JsonNode> variables) {
    if (!variables.isEmpty()) {
      RuntimePatches.upsert(container.withArrayProperty("env"), "name", variables);
    }
  }

  private Optional<Initializer> initializerOf(String step) {
    return Optional.ofNullable(spec.initializer())
        .filter(unused -> step.equals(JobGroup.DATASET) || step.equals(JobGroup.MODEL))
        .map(both -> step.equals(JobGroup.DATASET) ? both.dataset() : both.model());
  }

  /** Each of the job's fields needs a group to receive it. */
  private void checkSteps() {
    if (job.problemCount() > 0) {
      return;
    }
    if (groups.stream().allMatch(group -> group.jobs() == 0)) {
      runtime.refuse(
          TrainingRuntime.JOB_SET + ".replicatedJobs", "the runtime has no pods", "add a group");
    }
    for (String step : List.of(JobGroup.DATASET, JobGroup.MODEL, JobGroup.TRAINER)) {
      boolean isTrainer = step.equals(JobGroup.TRAINER);
      boolean isSet = isTrainer ? !trainer.equals(Trainer.UNSET) : initializerOf(step).isPresent();
      if (isSet && groups.stream().noneMatch(group -> group.step().equals(step))) {
        job.refuse(
            isTrainer ? "spec.trainer" : "spec.initializer." + step.replace("-initializer", ""),
            runtime.reference() + " has no group to receive it",
            "give the Job template of one the label %s: %s".formatted(STEP_LABEL, step));
      }
    }
  }
}
