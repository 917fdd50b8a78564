package io.coxswain.framework;

import static io.coxswain.framework.Roles.MASTER;
import static io.coxswain.framework.Roles.WORKER;
import static java.util.stream.Collectors.joining;

import io.coxswain.job.Kind;
import io.coxswain.job.PodDraft;
import io.coxswain.job.Replica;
import io.coxswain.job.RestartPolicy;
import io.coxswain.job.RoleRules;
import io.coxswain.job.Schema;
import io.coxswain.job.Workload;
import java.util.List;
import java.util.Map;

/** XGBoostJob: Workers report to the tracker on one Master. */
final class XGBoost implements Framework {
  private static final Conventions CONVENTIONS =
      new Conventions(
          "xgbReplicaSpecs",
          List.of("Master", "Worker"),
          false,
          "xgboost",
          "xgboostjob-port",
          9999,
          RestartPolicy.NEVER);

  record Model(
      @Schema(value = "The roles: Master and Worker.", required = true)
          Map<String, ReplicaSpec> xgbReplicaSpecs) {}

  @Override
  public Kind kind() {
    return Kind.kubeflow("XGBoostJob");
  }

  @Override
  public Class<Model> specModel() {
    return Model.class;
  }

  @Override
  public Workload describe(Submission job) {
    Roles roles = CONVENTIONS.read(job, job.spec(Model.class).xgbReplicaSpecs());
    roles.allowOneMaster();
    SoftCache workers =
        new SoftCache(
            () ->
                roles.find(WORKER).stream()
                    .flatMap(role -> role.members().stream())
                    .map(job::host)
                    .collect(joining(",")));
    return Workload.of(
        roles.all(),
        roles.decider("Master"),
        Workload.Success.ALL,
        RoleRules.synchronous(roles.all()),
        (replica, pod) -> wire(roles, workers.get(), replica, pod));
  }

  private static void wire(Roles roles, String workers, Replica replica, PodDraft pod) {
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
