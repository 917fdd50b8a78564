package io.coxswain.framework.kubeflow;

import io.coxswain.framework.JobReadContext;
import io.coxswain.framework.mpi.MpiCluster;
import io.coxswain.framework.mpi.MpiImplementation;
import io.coxswain.model.ChildKind;
import io.coxswain.model.DesiredResource;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.text.Json;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives an MPIJob's children the names, labels, files and variables that MPI Operator gives them.
 *
 * @param sshDirectory where each main container gets the key
 */
record MpiJobChildren(JobReadContext job, MpiCluster cluster, String sshDirectory) {

  MpiJobChildren(
      JobReadContext job,
      MpiImplementation implementation,
      int slots,
      Role launcher,
      List<Role> workers,
      boolean launcherHasRanks,
      String sshDirectory) {
    this(
        job,
        new MpiCluster(
            implementation,
            slots,
            launcher,
            workers,
            launcherHasRanks,
            replica -> hostOf(job, launcher, replica)),
        sshDirectory);
  }

  List<DesiredResource> resources() {
    ObjectNode metadata = Json.object();
    metadata.putObject("labels").put("app", name());
    ObjectNode service = Json.object().set("metadata", metadata);
    service
        .putObject("spec")
        .put("clusterIP", "None")
        .put("publishNotReadyAddresses", true)
        .set("selector", Labels.of(job.id()));
    return List.of(
        new DesiredResource(ChildKind.SERVICE, name(), service),
        cluster.hostList(name() + "-config", metadata),
        MpiCluster.sshKey(name() + "-ssh", metadata));
  }

  void configure(Replica replica, PodManifestBuilder pod) {
    boolean isLauncher = replica.role().equals(cluster.launcher().key());
    label(replica, isLauncher, pod);
    pod.hostname(hostname(job, cluster.launcher(), replica), name())
        .envOfMain("K_MPI_JOB_ROLE", replica.role());
    ObjectNode key = MpiCluster.sshFiles(name() + "-ssh");
    // ssh refuses a key that others can read only if its user owns the file, which root does.
    if (sshDirectory.equals(MpiCluster.ROOT_SSH_DIRECTORY)) {
      key.put("defaultMode", 0600);
    }
    pod.mount("ssh-auth", sshDirectory, "secret", key);
    if (pod.spec().path("hostNetwork").asBoolean(false)) {
      pod.spec().put("dnsPolicy", "ClusterFirstWithHostNet");
    }
    if (!job.defaults().gangScheduler().isEmpty()) {
      pod.spec().remove("schedulerName");
    }
    if (isLauncher) {
      configureLauncher(pod);
    } else {
      configureWorker(pod);
    }
  }

  /** Kueue ranks pods by their index, and counts a launcher that has ranks as the first. */
  private void label(Replica replica, boolean isLauncher, PodManifestBuilder pod) {
    pod.metadata().withObjectProperty("labels").remove(List.of(Labels.ROLE, Labels.INDEX));
    pod.label(Labels.JOB_ROLE, replica.role());
    if (cluster.launcherHasRanks()) {
      pod.label(Labels.INDEX, Integer.toString(isLauncher ? 0 : replica.index() + 1));
    } else if (!isLauncher) {
      pod.label(Labels.INDEX, Integer.toString(replica.index()));
    }
    if (isLauncher) {
      // Scripts find the launcher by the labels of the Job that it has under MPI Operator.
      pod.label("job-name", name() + "-launcher")
          .label("batch.kubernetes.io/job-name", name() + "-launcher");
    }
  }

  private void configureLauncher(PodManifestBuilder pod) {
    cluster.configureLauncher(pod, "mpi-job-config", name() + "-config");
    if (!cluster.launcherHasRanks()) {
      // CUDA images set these to all, which would show the launcher every GPU of its node.
      pod.envOfMain("NVIDIA_VISIBLE_DEVICES", "").envOfMain("NVIDIA_DRIVER_CAPABILITIES", "");
    }
  }

  private void configureWorker(PodManifestBuilder pod) {
    if (pod.main().path("command").isEmpty() && pod.main().path("args").isEmpty()) {
      pod.main().putArray("command").add("/usr/sbin/sshd").add("-De");
    }
    // Intel MPI and MPICH call the launcher by its short name.
    String domain =
        job.defaults().clusterDomain().isEmpty() ? "cluster.local" : job.defaults().clusterDomain();
    pod.spec()
        .withObjectProperty("dnsConfig")
        .withArrayProperty("searches")
        .add("%s.%s.svc.%s".formatted(name(), job.id().namespace(), domain));
  }

  private String name() {
    return job.id().name();
  }

  private static String hostname(JobReadContext job, Role launcher, Replica replica) {
    return replica.role().equals(launcher.key())
        ? job.id().name() + "-launcher"
        : job.id().nameOf(replica);
  }

  private static String hostOf(JobReadContext job, Role launcher, Replica replica) {
    String domain = job.defaults().clusterDomain();
    return "%s.%s.%s.svc%s"
        .formatted(
            hostname(job, launcher, replica),
            job.id().name(),
            job.id().namespace(),
            domain.isEmpty() ? "" : "." + domain);
  }
}
