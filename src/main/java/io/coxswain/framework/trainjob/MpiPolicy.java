package io.coxswain.framework.trainjob;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.framework.JobReadContext;
import io.coxswain.framework.mpi.MpiCluster;
import io.coxswain.framework.mpi.MpiImplementation;
import io.coxswain.model.DesiredResource;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A runtime's {@code mpi} policy, under which the group "launcher" runs {@code mpirun} on the group
 * "node".
 *
 * @param jobName the TrainJob's
 */
record MpiPolicy(String jobName, MpiCluster cluster, JobGroup nodes, String sshDirectory) {
  private static final String PATH = "spec.mlPolicy.mpi";
  private static final List<String> VARIABLES =
      List.of(
          "OMPI_MCA_orte_keep_fqdn_hostnames",
          "OMPI_MCA_orte_default_hostfile",
          "OMPI_MCA_plm_rsh_args",
          "OMPI_MCA_orte_set_default_slots");

  /** Empty if the runtime has another policy, or is refused for lacking one of the two groups. */
  static Optional<MpiPolicy> of(
      TrainingRuntime runtime, TrainJobSpec.Trainer trainer, JobSetLayout layout, JobRoles roles) {
    RuntimeSpec.Mpi mpi = runtime.policy().mpi();
    if (mpi == null) {
      return Optional.empty();
    }
    JobReadContext job = runtime.job();
    JobGroup launcher = find(layout, JobGroup.LAUNCHER);
    JobGroup nodes = find(layout, JobGroup.NODE);
    if (launcher == null || launcher.jobs() != 1 || nodes == null) {
      if (job.problemCount() == 0) {
        runtime.refuse(
            PATH,
            "the policy needs the groups launcher, with one replica, and node",
            "add or rename them");
      }
      return Optional.empty();
    }
    PolicyVariables.refuseReserved(job, trainer, VARIABLES);
    warnOfSurprises(runtime, mpi, trainer, nodes);
    MpiImplementation implementation =
        job.choose(
            runtime.field(PATH + ".mpiImplementation"),
            mpi.mpiImplementation(),
            List.of(MpiImplementation.OPEN_MPI),
            MpiImplementation.OPEN_MPI);
    MpiCluster cluster =
        new MpiCluster(
            implementation,
            slots(runtime, mpi, trainer, nodes),
            roles.of(List.of(launcher)).get(0),
            roles.of(List.of(nodes)),
            mpi.runLauncherAsNode(),
            layout::hostOf);
    cluster.checkSize(job, "spec.trainer.numNodes");
    return Optional.of(
        new MpiPolicy(
            job.id().name(),
            cluster,
            nodes,
            mpi.sshAuthMountPath().isEmpty()
                ? MpiCluster.ROOT_SSH_DIRECTORY
                : mpi.sshAuthMountPath()));
  }

  List<DesiredResource> resources() {
    return List.of(
        cluster.hostList(configMap(), Json.object()), MpiCluster.sshKey(secret(), Json.object()));
  }

  void configure(JobGroup group, PodManifestBuilder pod) {
    boolean isLauncher = group.name().equals(JobGroup.LAUNCHER);
    if (!isLauncher && !group.name().equals(JobGroup.NODE)) {
      return;
    }
    ObjectNode key = MpiCluster.sshFiles(secret());
    // ssh refuses a key that its user owns and a group can read, and root owns the file.
    key.withObject("/items/0")
        .put("mode", sshDirectory.equals(MpiCluster.ROOT_SSH_DIRECTORY) ? 0600 : 0640);
    key.withObject("/items/1").put("mode", 0644);
    key.withObject("/items/2").put("mode", 0644);
    pod.mount("mpi-ssh-auth", sshDirectory, "secret", key);
    if (isLauncher) {
      cluster.configureLauncher(pod, "mpi-hostfile", configMap());
    }
  }

  private String configMap() {
    return jobName + "-mpi-hostfile";
  }

  private String secret() {
    return jobName + "-mpi-ssh-auth";
  }

  private static int slots(
      TrainingRuntime runtime, RuntimeSpec.Mpi mpi, TrainJobSpec.Trainer trainer, JobGroup nodes) {
    JsonNode own = trainer.numProcPerNode();
    if (own != null && TrainingRuntime.isSet(own)) {
      if (own.asInt(0) < 1) {
        runtime
            .job()
            .refuse(
                "spec.trainer.numProcPerNode",
                MessageText.quote(own.asString("")) + " is not valid under MPI",
                "use a number from 1");
      }
      return Math.max(1, own.asInt(0));
    }
    int slots =
        requireNonNullElse(
            runtime.job().atLeast(1, runtime.field(PATH + ".numProcPerNode"), mpi.numProcPerNode()),
            1);
    int requested =
        PolicyVariables.gpusIn(requireNonNullElse(trainer.resourcesPerNode(), Json.object()));
    int gpus =
        requested > 0
            ? requested
            : PolicyVariables.gpusIn(nodes.template().newBuilder().main().path("resources"));
    return slots == 1 ? Math.max(1, gpus) : slots;
  }

  /**
   * These follow Kubeflow Trainer, by whose rules Kueue reserves quota, and few would expect them.
   */
  private static void warnOfSurprises(
      TrainingRuntime runtime, RuntimeSpec.Mpi mpi, TrainJobSpec.Trainer trainer, JobGroup nodes) {
    JobReadContext job = runtime.job();
    if (mpi.runLauncherAsNode()
        && requireNonNullElse(
                trainer.numNodes(),
                runtime.policy().numNodes() == null ? 1 : runtime.policy().numNodes())
            == 1) {
      job.warn(
          "MpiNodeCount",
          "numNodes is 1, but the job gets a launcher and %s, which all have ranks"
              .formatted(MessageText.count(nodes.pods(), "node")));
    }
    if (trainer.numNodes() == null && requireNonNullElse(runtime.policy().numNodes(), 1) > 1) {
      job.warn(
          "MpiNodeCount",
          "The runtime's numNodes does not size an MPI job, which gets one launcher and %s; set spec.trainer.numNodes"
              .formatted(MessageText.count(nodes.pods(), "node")));
    }
    if (!trainer.image().isEmpty()
        && !trainer.image().equals(Json.text(nodes.template().newBuilder().main(), "image"))) {
      job.warn(
          "MpiLauncherOnly",
          "spec.trainer.image reaches only the launcher; the nodes keep the runtime's image");
    }
    if (!mpi.runLauncherAsNode()
        && (TrainingRuntime.isSet(trainer.resourcesPerNode()) || !trainer.env().isEmpty())) {
      job.warn(
          "MpiLauncherOnly",
          "The env and resourcesPerNode of spec.trainer reach only the launcher, unless the runtime"
              + " sets runLauncherAsNode");
    }
  }

  private static @Nullable JobGroup find(JobSetLayout layout, String name) {
    return layout.groups().stream()
        .filter(group -> group.name().equals(name))
        .findFirst()
        .orElse(null);
  }
}
