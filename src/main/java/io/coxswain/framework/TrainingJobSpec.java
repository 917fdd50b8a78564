package io.coxswain.framework;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.coxswain.job.Schema;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A TrainingJob's {@code spec}, as written. Zero or empty takes the default. */
record TrainingJobSpec(
    @Schema("The image of the master, the pservers and the trainers.") String image,
    @Schema("Puts all pods on their nodes' network.") @JsonProperty("host_network")
        boolean onHostNetwork,
    @Schema("Another spelling of host_network.") boolean hostNetwork,
    @Schema("The first port. 7164, by default.") int port,
    @Schema("Ports for dense parameters. 1, by default.") @JsonProperty("ports_num") int densePorts,
    @Schema("Ports for sparse parameters. 1, by default.") @JsonProperty("ports_num_for_sparse")
        int sparsePorts,
    @Schema("Adds a master, replaces failed trainers, and allows their number to change.")
        @JsonProperty("fault_tolerant")
        boolean faultTolerant,
    @Schema("Passes over the data. 1, by default.") int passes,
    @Schema(value = "Volumes of all pods.", of = Volume.class) List<JsonNode> volumes,
    @Schema(value = "Mounts of the master, pservers and trainers.", of = VolumeMount.class)
        @JsonProperty("VolumeMounts")
        List<JsonNode> mounts,
    @Schema(value = "Another spelling of VolumeMounts.", of = VolumeMount.class)
        List<JsonNode> volumeMounts,
    @Schema(value = "Secrets for pulling the images.", of = LocalObjectReference.class)
        List<JsonNode> imagePullSecrets,
    @Schema("The scheduler of all pods.") String schedulerName,
    @Schema("Accepted, and has no effect.") String mountPath,
    @Schema("Hands out tasks in a fault-tolerant job.") Master master,
    @Schema("The parameter servers.") Pserver pserver,
    @Schema("The trainers.") Trainer trainer) {

  TrainingJobSpec {
    port = port == 0 ? 7164 : port;
    densePorts = densePorts == 0 ? 1 : densePorts;
    sparsePorts = sparsePorts == 0 ? 1 : sparsePorts;
    passes = passes == 0 ? 1 : passes;
    master = requireNonNullElse(master, new Master("", null, null));
    pserver = requireNonNullElse(pserver, new Pserver(0, 0, null, null));
    trainer = requireNonNullElse(trainer, new Trainer("", "", "", 0, 0, 0, null, null));
  }

  record Master(
      @Schema("An etcd that this job alone uses, as host:port. By default the master has its own.")
          @JsonProperty("etcd-endpoint")
          String etcdEndpoint,
      @Schema(value = "Of the master's container.", of = ResourceRequirements.class)
          @Nullable JsonNode resources,
      @Schema(value = "Accepted, and has no effect.", of = Object.class)
          @Nullable JsonNode replicaSpec) {}

  record Pserver(
      @Schema("How many pservers.") @JsonProperty("min-instance") int least,
      @Schema("Accepted, and has no effect.") @JsonProperty("max-instance") int most,
      @Schema(value = "Of each pserver.", of = ResourceRequirements.class)
          @Nullable JsonNode resources,
      @Schema(value = "Accepted, and has no effect.", of = Object.class)
          @Nullable JsonNode replicaSpec) {}

  record Trainer(
      @Schema("The shell command that trains.") String entrypoint,
      @Schema("The directory in which it runs.") String workspace,
      @Schema("As under master, which wins.") @JsonProperty("etcd-endpoint") String etcdEndpoint,
      @Schema("Accepted, and has no effect. Use spec.passes.") int passes,
      @Schema("How many trainers the job starts with, and never has fewer than.")
          @JsonProperty("min-instance")
          int least,
      @Schema("How many the autoscaler may give it. min-instance, by default.")
          @JsonProperty("max-instance")
          int most,
      @Schema(value = "Of each trainer.", of = ResourceRequirements.class)
          @Nullable JsonNode resources,
      @Schema(value = "Accepted, and has no effect.", of = Object.class)
          @Nullable JsonNode replicaSpec) {

    Trainer {
      most = most == 0 ? least : most;
    }
  }

  boolean isElastic() {
    return trainer.least() < trainer.most();
  }

  long portCount() {
    return (long) densePorts + sparsePorts;
  }

  String etcdEndpoint() {
    return master.etcdEndpoint().isEmpty() ? trainer.etcdEndpoint() : master.etcdEndpoint();
  }
}
