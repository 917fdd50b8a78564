package io.coxswain.framework;

import static io.coxswain.framework.Roles.WORKER;

import io.coxswain.job.Kind;
import io.coxswain.job.RestartPolicy;
import io.coxswain.job.RoleRules;
import io.coxswain.job.Schema;
import io.coxswain.job.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** JAXJob: Workers meet at the coordinator on Worker 0. */
final class Jax implements Framework {
  private static final Conventions CONVENTIONS =
      new Conventions(
          "jaxReplicaSpecs",
          List.of("Worker"),
          false,
          "jax",
          "jaxjob-port",
          6666,
          RestartPolicy.NEVER);

  record Model(
      @Schema(value = "The one role: Worker.", required = true)
          Map<String, ReplicaSpec> jaxReplicaSpecs) {}

  @Override
  public Kind kind() {
    return Kind.kubeflow("JAXJob");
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
    Roles roles = CONVENTIONS.read(job, job.spec(Model.class).jaxReplicaSpecs());
    return Workload.of(
        roles.all(),
        roles.decider("Worker"),
        Workload.Success.ALL,
        RoleRules.synchronous(roles.all()),
        (replica, pod) ->
            pod.defaultEnv("PYTHONUNBUFFERED", 1)
                .env("COORDINATOR_PORT", roles.port(WORKER))
                .env("COORDINATOR_ADDRESS", roles.firstHost(WORKER))
                .env("NUM_PROCESSES", roles.total())
                .env("PROCESS_ID", replica.index()));
  }
}
