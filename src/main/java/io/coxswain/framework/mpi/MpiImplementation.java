package io.coxswain.framework.mpi;

import io.coxswain.model.template.PodManifestBuilder;

/** The MPI libraries, each with its own hostfile and its own variables for the launcher. */
public enum MpiImplementation {
  OPEN_MPI("OpenMPI"),
  INTEL("Intel"),
  MPICH("MPICH");

  private static final String SSH_ARGUMENTS = "-o ConnectionAttempts=10";

  private final String spelling;

  MpiImplementation(String spelling) {
    this.spelling = spelling;
  }

  String hostfileLine(String host, int slots) {
    return host + (this == OPEN_MPI ? " slots=" : ":") + slots + "\n";
  }

  void configureLauncher(PodManifestBuilder pod, String hostfile, int slots) {
    switch (this) {
      case OPEN_MPI ->
          pod.envOfMain("OMPI_MCA_orte_keep_fqdn_hostnames", "true")
              .envOfMain("OMPI_MCA_orte_default_hostfile", hostfile)
              .envOfMain("OMPI_MCA_plm_rsh_args", SSH_ARGUMENTS)
              .envOfMain("OMPI_MCA_orte_set_default_slots", Integer.toString(slots))
              // Open MPI 5 ignores the names above, and would run every rank in the launcher.
              .defaultEnv("PRTE_MCA_prte_keep_fqdn_hostnames", "true")
              .defaultEnv("PRTE_MCA_prte_default_hostfile", hostfile);
      case INTEL ->
          pod.envOfMain("I_MPI_HYDRA_HOST_FILE", hostfile)
              .envOfMain("I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS", SSH_ARGUMENTS)
              .envOfMain("I_MPI_PERHOST", Integer.toString(slots));
      case MPICH ->
          pod.envOfMain("HYDRA_HOST_FILE", hostfile)
              .envOfMain("HYDRA_LAUNCH_EXTRA_ARGS", SSH_ARGUMENTS);
    }
  }

  @Override
  public String toString() {
    return spelling;
  }
}
