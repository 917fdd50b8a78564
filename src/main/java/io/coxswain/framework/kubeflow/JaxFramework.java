package io.coxswain.framework.kubeflow;

import static io.coxswain.framework.kubeflow.RoleList.WORKER;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobReadContext;
import io.coxswain.model.CrdSchemaHint;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.Workload;
import io.coxswain.model.rules.SuccessRule;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Describes JAXJob, whose Workers connect to a coordinator on Worker 0. */
public final class JaxFramework implements Framework {
  private static final ReplicaSpecsReader REPLICA_SPECS =
      new ReplicaSpecsReader(
          "jaxReplicaSpecs",
          List.of("Worker"),
          /* allowsOtherRoles= */ false,
          "jax",
          "jaxjob-port",
          6666,
          RestartPolicy.NEVER);

  record Spec(
      @CrdSchemaHint(value = "The one role: Worker.", required = true)
          Map<String, ReplicaSpec> jaxReplicaSpecs) {}

  @Override
  public ResourceKind kind() {
    return ResourceKind.kubeflow("JAXJob");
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
    RoleList roles = REPLICA_SPECS.read(job, job.spec(Spec.class).jaxReplicaSpecs());
    return Workload.of(
        roles.all(),
        roles.successRole("Worker"),
        SuccessRule.ALL,
        RoleDependencies.synchronous(roles.all()),
        (replica, pod) ->
            pod.defaultEnv("PYTHONUNBUFFERED", 1)
                .env("COORDINATOR_PORT", roles.port(WORKER))
                .env("COORDINATOR_ADDRESS", roles.firstHost(WORKER))
                .env("NUM_PROCESSES", roles.total())
                .env("PROCESS_ID", replica.index()));
  }
}
