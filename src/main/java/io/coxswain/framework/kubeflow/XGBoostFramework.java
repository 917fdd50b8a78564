package io.coxswain.framework.kubeflow;

import static io.coxswain.framework.kubeflow.RoleList.MASTER;
import static io.coxswain.framework.kubeflow.RoleList.WORKER;
import static java.util.stream.Collectors.joining;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobReadContext;
import io.coxswain.model.CrdField;
import io.coxswain.model.Replica;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.Workload;
import io.coxswain.model.template.PodManifestBuilder;
import java.util.List;
import java.util.Map;

/** XGBoostJob: Workers report to the tracker on one Master. */
public final class XGBoostFramework implements Framework {
  private static final ReplicaSpecsReader CONVENTIONS =
      new ReplicaSpecsReader(
          "xgbReplicaSpecs",
          List.of("Master", "Worker"),
          false,
          "xgboost",
          "xgboostjob-port",
          9999,
          RestartPolicy.NEVER);

  record Model(
      @CrdField(value = "The roles: Master and Worker.", required = true)
          Map<String, ReplicaSpec> xgbReplicaSpecs) {}

  @Override
  public ResourceKind kind() {
    return ResourceKind.kubeflow("XGBoostJob");
  }

  @Override
  public Class<Model> specModel() {
    return Model.class;
  }

  @Override
  public Workload describe(JobReadContext job) {
    RoleList roles = CONVENTIONS.read(job, job.spec(Model.class).xgbReplicaSpecs());
    roles.allowOneMaster();
    SoftReferenceCache workers =
        new SoftReferenceCache(
            () ->
                roles.find(WORKER).stream()
                    .flatMap(role -> role.members().stream())
                    .map(job::host)
                    .collect(joining(",")));
    return Workload.of(
        roles.all(),
        roles.decider("Master"),
        Workload.SuccessRule.ALL,
        RoleDependencies.synchronous(roles.all()),
        (replica, pod) -> wire(roles, workers.get(), replica, pod));
  }

  private static void wire(
      RoleList roles, String workers, Replica replica, PodManifestBuilder pod) {
    pod.env("MASTER_PORT", roles.port(MASTER))
        .env("MASTER_ADDR", roles.firstHost(MASTER))
        .env("WORLD_SIZE", roles.total())
        .env("RANK", roles.rank(replica))
        .defaultEnv("PYTHONUNBUFFERED", 1);
    if (roles.has(WORKER)) {
      pod.env("WORKER_PORT", roles.port(WORKER)).env("WORKER_ADDRS", workers);
    }
  }
}
