package io.coxswain.framework.kubeflow;

import static io.coxswain.framework.kubeflow.RoleList.MASTER;
import static io.coxswain.framework.kubeflow.RoleList.WORKER;
import static java.util.stream.Collectors.joining;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobReadContext;
import io.coxswain.model.CrdSchemaHint;
import io.coxswain.model.KindTraits;
import io.coxswain.model.Replica;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.Workload;
import io.coxswain.model.rules.SuccessRule;
import io.coxswain.model.template.PodManifestBuilder;
import java.util.List;
import java.util.Map;

/** Describes XGBoostJob, whose Workers connect to the tracker on its one Master. */
public final class XGBoostFramework implements Framework {
  public static final String NEEDS_NEW_PODS =
      "XGBoost's tracker cannot bind its port again for a minute after it has stopped";

  private static final KindTraits TRAITS = KindTraits.DEFAULT.needingNewPods(NEEDS_NEW_PODS);

  private static final ReplicaSpecsReader REPLICA_SPECS =
      new ReplicaSpecsReader(
          "xgbReplicaSpecs",
          List.of("Master", "Worker"),
          /* allowsOtherRoles= */ false,
          "xgboost",
          "xgboostjob-port",
          9999,
          RestartPolicy.NEVER);

  record Spec(
      @CrdSchemaHint(value = "The roles: Master and Worker.", required = true)
          Map<String, ReplicaSpec> xgbReplicaSpecs) {}

  @Override
  public ResourceKind kind() {
    return ResourceKind.kubeflow("XGBoostJob");
  }

  @Override
  public Class<Spec> specModel() {
    return Spec.class;
  }

  @Override
  public Workload describe(JobReadContext job) {
    RoleList roles = REPLICA_SPECS.read(job, job.spec(Spec.class).xgbReplicaSpecs());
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
            roles.successRole("Master"),
            SuccessRule.ALL,
            RoleDependencies.synchronous(roles.all()),
            (replica, pod) -> configurePeers(roles, workers.get(), replica, pod))
        .withTraits(TRAITS);
  }

  private static void configurePeers(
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
