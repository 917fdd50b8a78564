package io.coxswain.framework.trainingjob;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.coxswain.model.CrdSchemaHint;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A TrainingJob's {@code spec}, as written. A field that is zero or empty gets its default. */
record TrainingJobSpec(
    @CrdSchemaHint("The image of the master, the pservers and the trainers.") String image,
    @CrdSchemaHint("Puts all pods on their nodes' network.") @JsonProperty("host_network")
        boolean onHostNetwork,
    @CrdSchemaHint("Another spelling of host_network.") boolean hostNetwork,
    @CrdSchemaHint("The first port. 7164, by default.") int port,
    @CrdSchemaHint("Ports for dense parameters. 1, by default.") @JsonProperty("ports_num")
        int densePorts,
    @CrdSchemaHint("Ports for sparse parameters. 1, by default.")
        @JsonProperty("ports_num_for_sparse")
        int sparsePorts,
    @CrdSchemaHint("Adds a master, replaces failed trainers, and allows their number to change.")
        @JsonProperty("fault_tolerant")
        boolean faultTolerant,
    @CrdSchemaHint("Passes over the data. 1, by default.") int passes,
    @CrdSchemaHint(value = "Volumes of all pods.", of = Volume.class) List<JsonNode> volumes,
    @CrdSchemaHint(value = "Mounts of the master, pservers and trainers.", of = VolumeMount.class)
        @JsonProperty("VolumeMounts")
        List<JsonNode> mounts,
    @CrdSchemaHint(value = "Another spelling of VolumeMounts.", of = VolumeMount.class)
        List<JsonNode> volumeMounts,
    @CrdSchemaHint(value = "Secrets for pulling the images.", of = LocalObjectReference.class)
        List<JsonNode> imagePullSecrets,
    @CrdSchemaHint("The scheduler of all pods.") String schedulerName,
    @CrdSchemaHint("Accepted, and has no effect.") String mountPath,
    @CrdSchemaHint("Hands out tasks in a fault-tolerant job.") Master master,
    @CrdSchemaHint("The parameter servers.") Pserver pserver,
    @CrdSchemaHint("The trainers.") Trainer trainer) {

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
      @CrdSchemaHint(
              "An etcd that this job alone uses, as host:port. By default the master has its own.")
          @JsonProperty("etcd-endpoint")
          String etcdEndpoint,
      @CrdSchemaHint(value = "Of the master's container.", of = ResourceRequirements.class)
          @Nullable JsonNode resources,
      @CrdSchemaHint(value = "Accepted, and has no effect.", of = Object.class)
          @Nullable JsonNode replicaSpec) {}

  record Pserver(
      @CrdSchemaHint("How many pservers.") @JsonProperty("min-instance") int minInstance,
      @CrdSchemaHint("Accepted, and has no effect.") @JsonProperty("max-instance") int maxInstance,
      @CrdSchemaHint(value = "Of each pserver.", of = ResourceRequirements.class)
          @Nullable JsonNode resources,
      @CrdSchemaHint(value = "Accepted, and has no effect.", of = Object.class)
          @Nullable JsonNode replicaSpec) {}

  record Trainer(
      @CrdSchemaHint("The shell command that trains.") String entrypoint,
      @CrdSchemaHint("The directory in which it runs.") String workspace,
      @CrdSchemaHint("As under master, which wins.") @JsonProperty("etcd-endpoint")
          String etcdEndpoint,
      @CrdSchemaHint("Accepted, and has no effect. Use spec.passes.") int passes,
      @CrdSchemaHint("How many trainers the job starts with, and never has fewer than.")
          @JsonProperty("min-instance")
          int minInstance,
      @CrdSchemaHint("How many the autoscaler may give it. min-instance, by default.")
          @JsonProperty("max-instance")
          int maxInstance,
      @CrdSchemaHint(value = "Of each trainer.", of = ResourceRequirements.class)
          @Nullable JsonNode resources,
      @CrdSchemaHint(value = "Accepted, and has no effect.", of = Object.class)
          @Nullable JsonNode replicaSpec) {

    Trainer {
      maxInstance = maxInstance == 0 ? minInstance : maxInstance;
    }
  }

  boolean isElastic() {
    return trainer.minInstance() < trainer.maxInstance();
  }

  long portCount() {
    return (long) densePorts + sparsePorts;
  }

  String etcdEndpoint() {
    return master.etcdEndpoint().isEmpty() ? trainer.etcdEndpoint() : master.etcdEndpoint();
  }
}
