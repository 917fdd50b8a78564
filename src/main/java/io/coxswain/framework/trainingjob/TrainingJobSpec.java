package io.coxswain.framework.trainingjob;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.coxswain.model.CrdField;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A TrainingJob's {@code spec}, as written. A field that is zero or empty gets its default. */
record TrainingJobSpec(
    @CrdField("The image of the master, the pservers and the trainers.") String image,
    @CrdField("Puts all pods on their nodes' network.") @JsonProperty("host_network")
        boolean onHostNetwork,
    @CrdField("Another spelling of host_network.") boolean hostNetwork,
    @CrdField("The first port. 7164, by default.") int port,
    @CrdField("Ports for dense parameters. 1, by default.") @JsonProperty("ports_num")
        int densePorts,
    @CrdField("Ports for sparse parameters. 1, by default.") @JsonProperty("ports_num_for_sparse")
        int sparsePorts,
    @CrdField("Adds a master, replaces failed trainers, and allows their number to change.")
        @JsonProperty("fault_tolerant")
        boolean faultTolerant,
    @CrdField("Passes over the data. 1, by default.") int passes,
    @CrdField(value = "Volumes of all pods.", of = Volume.class) List<JsonNode> volumes,
    @CrdField(value = "Mounts of the master, pservers and trainers.", of = VolumeMount.class)
        @JsonProperty("VolumeMounts")
        List<JsonNode> mounts,
    @CrdField(value = "Another spelling of VolumeMounts.", of = VolumeMount.class)
        List<JsonNode> volumeMounts,
    @CrdField(value = "Secrets for pulling the images.", of = LocalObjectReference.class)
        List<JsonNode> imagePullSecrets,
    @CrdField("The scheduler of all pods.") String schedulerName,
    @CrdField("Accepted, and has no effect.") String mountPath,
    @CrdField("Hands out tasks in a fault-tolerant job.") Master master,
    @CrdField("The parameter servers.") Pserver pserver,
    @CrdField("The trainers.") Trainer trainer) {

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
      @CrdField(
              "An etcd that this job alone uses, as host:port. By default the master has its own.")
          @JsonProperty("etcd-endpoint")
          String etcdEndpoint,
      @CrdField(value = "Of the master's container.", of = ResourceRequirements.class)
          @Nullable JsonNode resources,
      @CrdField(value = "Accepted, and has no effect.", of = Object.class)
          @Nullable JsonNode replicaSpec) {}

  record Pserver(
      @CrdField("How many pservers.") @JsonProperty("min-instance") int minInstance,
      @CrdField("Accepted, and has no effect.") @JsonProperty("max-instance") int maxInstance,
      @CrdField(value = "Of each pserver.", of = ResourceRequirements.class)
          @Nullable JsonNode resources,
      @CrdField(value = "Accepted, and has no effect.", of = Object.class)
          @Nullable JsonNode replicaSpec) {}

  record Trainer(
      @CrdField("The shell command that trains.") String entrypoint,
      @CrdField("The directory in which it runs.") String workspace,
      @CrdField("As under master, which wins.") @JsonProperty("etcd-endpoint") String etcdEndpoint,
      @CrdField("Accepted, and has no effect. Use spec.passes.") int passes,
      @CrdField("How many trainers the job starts with, and never has fewer than.")
          @JsonProperty("min-instance")
          int minInstance,
      @CrdField("How many the autoscaler may give it. min-instance, by default.")
          @JsonProperty("max-instance")
          int maxInstance,
      @CrdField(value = "Of each trainer.", of = ResourceRequirements.class)
          @Nullable JsonNode resources,
      @CrdField(value = "Accepted, and has no effect.", of = Object.class)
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
