package io.coxswain.framework;

import static io.coxswain.framework.Roles.MASTER;
import static io.coxswain.framework.Roles.WORKER;

import io.coxswain.job.Kind;
import io.coxswain.job.PodDraft;
import io.coxswain.job.Replica;
import io.coxswain.job.RestartPolicy;
import io.coxswain.job.RoleRules;
import io.coxswain.job.Schema;
import io.coxswain.job.Workload;
import io.fabric8.kubernetes.api.model.autoscaling.v2.MetricSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** PaddleJob: collective training among Workers, or Masters as their parameter servers. */
final class Paddle implements Framework {
  private static final Conventions CONVENTIONS =
      new Conventions(
          "paddleReplicaSpecs",
          List.of("Master", "Worker"),
          false,
          "paddle",
          "master",
          36543,
          RestartPolicy.ON_FAILURE);

  record Model(
      @Schema(value = "The roles: Master and Worker.", required = true)
          Map<String, ReplicaSpec> paddleReplicaSpecs,
      @Schema("Accepted, and has no effect.") @Nullable ElasticPolicy elasticPolicy) {}

  record ElasticPolicy(
      @Nullable Integer minReplicas,
      @Nullable Integer maxReplicas,
      @Nullable Integer maxRestarts,
      @Schema(value = "Not used.", of = MetricSpec.class) List<JsonNode> metrics) {}

  @Override
  public Kind kind() {
    return Kind.kubeflow("PaddleJob");
  }

  @Override
  public Class<Model> specModel() {
    return Model.class;
  }

  @Override
  public Optional<String> scaledField() {
    return Optional.of(CONVENTIONS.field());
  }

  @Override
  public Workload describe(Submission job) {
    Roles roles = CONVENTIONS.read(job, job.spec(Model.class).paddleReplicaSpecs());
    String host = roles.decider("Master", "Worker");
    RoleRules rules =
        roles.has(MASTER)
            ? RoleRules.parameterServers(roles.all(), MASTER)
            : RoleRules.synchronous(roles.all());
    return Workload.of(
        roles.all(),
        host,
        Workload.Success.ALL,
        rules,
        (replica, pod) -> wire(roles, host, replica, pod));
  }

  private static void wire(Roles roles, String host, Replica replica, PodDraft pod) {
    pod.defaultEnv("PYTHONUNBUFFERED", 1)
        .env("PADDLE_JOB_ID", roles.job().id().name())
        .env("PADDLE_NNODES", roles.total());
    if (replica.equals(new Replica(host, 0))) {
      // Paddle's launcher hosts the rendezvous only if the address is its own IP.
      pod.envFromField("POD_IP_DUMMY", "status.podIP")
          .env("PADDLE_MASTER", "$(POD_IP_DUMMY):" + roles.port(host));
    } else {
      pod.env("PADDLE_MASTER", roles.firstHost(host) + ":" + roles.port(host));
    }
    if (roles.has(MASTER)) {
      pod.env(replica.role().equals(WORKER) ? "PADDLE_TRAINER_NUM" : "PADDLE_SERVER_NUM", 1);
    }
  }
}
