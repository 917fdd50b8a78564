package io.coxswain.framework.kubeflow;

import static io.coxswain.framework.kubeflow.RoleList.MASTER;
import static io.coxswain.framework.kubeflow.RoleList.WORKER;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobReadContext;
import io.coxswain.model.CrdSchemaHint;
import io.coxswain.model.Replica;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.Workload;
import io.coxswain.model.rules.SuccessRule;
import io.coxswain.model.template.PodManifestBuilder;
import io.fabric8.kubernetes.api.model.autoscaling.v2.MetricSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Describes PaddleJob. Its Workers train collectively or, if it has Masters, use those as parameter
 * servers.
 */
public final class PaddleFramework implements Framework {
  private static final ReplicaSpecsReader REPLICA_SPECS =
      new ReplicaSpecsReader(
          "paddleReplicaSpecs",
          List.of("Master", "Worker"),
          /* allowsOtherRoles= */ false,
          "paddle",
          "master",
          36543,
          RestartPolicy.ON_FAILURE);

  record Spec(
      @CrdSchemaHint(value = "The roles: Master and Worker.", required = true)
          Map<String, ReplicaSpec> paddleReplicaSpecs,
      @CrdSchemaHint("Accepted, and has no effect.") @Nullable ElasticPolicy elasticPolicy) {}

  record ElasticPolicy(
      @Nullable Integer minReplicas,
      @Nullable Integer maxReplicas,
      @Nullable Integer maxRestarts,
      @CrdSchemaHint(value = "Not used.", of = MetricSpec.class) List<JsonNode> metrics) {}

  @Override
  public ResourceKind kind() {
    return ResourceKind.kubeflow("PaddleJob");
  }

  @Override
  public Class<Spec> specModel() {
    return Spec.class;
  }

  @Override
  public Optional<String> scaledField() {
    return Optional.of(REPLICA_SPECS.field());
  }

  @Override
  public Workload describe(JobReadContext job) {
    RoleList roles = REPLICA_SPECS.read(job, job.spec(Spec.class).paddleReplicaSpecs());
    String rendezvousRole = roles.successRole("Master", "Worker");
    RoleDependencies dependencies =
        roles.has(MASTER)
            ? RoleDependencies.parameterServers(roles.all(), MASTER)
            : RoleDependencies.synchronous(roles.all());
    return Workload.of(
        roles.all(),
        rendezvousRole,
        SuccessRule.ALL,
        dependencies,
        (replica, pod) -> configurePeers(roles, rendezvousRole, replica, pod));
  }

  private static void configurePeers(
      RoleList roles, String rendezvousRole, Replica replica, PodManifestBuilder pod) {
    pod.defaultEnv("PYTHONUNBUFFERED", 1)
        .env("PADDLE_JOB_ID", roles.job().id().name())
        .env("PADDLE_NNODES", roles.total());
    if (replica.equals(new Replica(rendezvousRole, 0))) {
      // Paddle's launcher hosts the rendezvous only if the address is its own IP.
      pod.envFromField("POD_IP_DUMMY", "status.podIP")
          .env("PADDLE_MASTER", "$(POD_IP_DUMMY):" + roles.port(rendezvousRole));
    } else {
      pod.env("PADDLE_MASTER", roles.firstHost(rendezvousRole) + ":" + roles.port(rendezvousRole));
    }
    if (roles.has(MASTER)) {
      pod.env(replica.role().equals(WORKER) ? "PADDLE_TRAINER_NUM" : "PADDLE_SERVER_NUM", 1);
    }
  }
}
