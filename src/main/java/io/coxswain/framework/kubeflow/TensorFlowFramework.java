package io.coxswain.framework.kubeflow;

import static io.coxswain.framework.kubeflow.RoleList.MASTER;
import static io.coxswain.framework.kubeflow.RoleList.WORKER;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobReadContext;
import io.coxswain.model.CrdSchemaHint;
import io.coxswain.model.Replica;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.Workload;
import io.coxswain.model.rules.SuccessRule;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Describes TFJob, whose replicas find each other through {@code TF_CONFIG}. */
public final class TensorFlowFramework implements Framework {
  static final String PS = "ps";
  private static final Set<String> TRAINING = Set.of("chief", MASTER, PS, WORKER);
  private static final String ALL_WORKERS = "AllWorkers";
  private static final ReplicaSpecsReader REPLICA_SPECS =
      new ReplicaSpecsReader(
          "tfReplicaSpecs",
          List.of("Chief", "Master", "PS", "Worker", "Evaluator"),
          /* allowsOtherRoles= */ true,
          "tensorflow",
          "tfjob-port",
          2222,
          RestartPolicy.NEVER);

  record Spec(
      @CrdSchemaHint(
              value = "The roles: Chief (or Master), PS, Worker and Evaluator.",
              required = true)
          Map<String, ReplicaSpec> tfReplicaSpecs,
      @CrdSchemaHint(
              "AllWorkers makes a job with no Chief wait for all Workers, not only Worker 0.")
          String successPolicy,
      @CrdSchemaHint("Gives a sparse TF_CONFIG, and lets the job outlive a failed Worker.")
          boolean enableDynamicWorker) {}

  @Override
  public ResourceKind kind() {
    return ResourceKind.kubeflow("TFJob");
  }

  @Override
  public String label() {
    return "tensorflow";
  }

  @Override
  public Class<Spec> specModel() {
    return Spec.class;
  }

  @Override
  public Workload describe(JobReadContext job) {
    Spec spec = job.spec(Spec.class);
    RoleList roles = REPLICA_SPECS.read(job, spec.tfReplicaSpecs());
    if (roles.has("chief") && roles.has(MASTER)) {
      job.refuse(
          roles.path(), "both Chief and Master are given", "keep Chief; Master is its older name");
    }
    String successRole = roles.successRole("Chief", "Master", "Worker");
    SuccessRule success =
        new TensorFlowRules.Success(!waitsForAllWorkers(job, spec) && successRole.equals(WORKER));
    RoleDependencies dependencies = dependencies(spec, roles);
    if (!spec.enableDynamicWorker()) {
      return Workload.of(
          roles.all(),
          successRole,
          success,
          dependencies,
          peerConfigurer(roles, denseConfig(job, roles)));
    }
    List<Role> dynamic =
        roles.all().stream()
            .map(
                role ->
                    role.key().equals(WORKER)
                        ? role.withFailureRule(
                            new TensorFlowRules.DynamicWorker(role.restartPolicy()))
                        : role)
            .toList();
    return Workload.of(
        dynamic,
        successRole,
        success,
        dependencies,
        peerConfigurer(roles, replica -> sparseConfig(job, roles, replica)));
  }

  private static RoleDependencies dependencies(Spec spec, RoleList roles) {
    List<Role> training =
        roles.all().stream().filter(role -> TRAINING.contains(role.key())).toList();
    if (roles.has(PS)) {
      return RoleDependencies.parameterServers(training, PS);
    }
    return spec.enableDynamicWorker()
        ? RoleDependencies.elastic(training)
        : RoleDependencies.synchronous(training);
  }

  /**
   * Refuses an unknown policy, and also treats it as {@code AllWorkers}, so that a bad edit cannot
   * end a running job too early.
   */
  private static boolean waitsForAllWorkers(JobReadContext job, Spec spec) {
    String policy = spec.successPolicy();
    if (!policy.isEmpty() && !policy.equalsIgnoreCase(ALL_WORKERS)) {
      job.refuse(
          "spec.successPolicy",
          MessageText.quote(policy) + " is not known",
          "use " + ALL_WORKERS + ", or leave it out");
    }
    return !policy.isEmpty();
  }

  /** A job with one replica gets no {@code TF_CONFIG}, so that TensorFlow starts no server. */
  private static Workload.PeerConfigurer peerConfigurer(
      RoleList roles, Function<Replica, String> config) {
    int known =
        roles.all().stream()
            .filter(role -> REPLICA_SPECS.roles().contains(role.name()))
            .mapToInt(Role::replicas)
            .sum();
    return known == 1
        ? (replica, pod) -> {}
        : (replica, pod) -> pod.envOfMain("TF_CONFIG", config.apply(replica));
  }

  /** Lists every replica. All pods get the same list, which can be long, so it is built once. */
  private static Function<Replica, String> denseConfig(JobReadContext job, RoleList roles) {
    SoftReferenceCache shared =
        new SoftReferenceCache(
            () -> {
              ObjectNode cluster = Json.object();
              roles.all().forEach(role -> addAddresses(cluster, job, role));
              return Json.write(cluster);
            });
    return replica ->
        "{\"cluster\":"
            + shared.get()
            + ",\"task\":"
            + task(replica)
            + ",\"environment\":\"cloud\"}";
  }

  /** Lists no Worker but the replica itself, so that Workers can come and go. */
  private static String sparseConfig(JobReadContext job, RoleList roles, Replica replica) {
    ObjectNode cluster = Json.object();
    ObjectNode workers = cluster.putObject(WORKER);
    if (replica.role().equals(WORKER)) {
      workers.put(
          Integer.toString(replica.index()), job.qualifiedHost(replica) + ":" + roles.port(WORKER));
      cluster.putNull(PS);
    } else {
      cluster.putArray(PS);
      roles.find(replica.role()).ifPresent(own -> addAddresses(cluster, job, own));
    }
    roles.find(PS).ifPresent(servers -> addAddresses(cluster, job, servers));
    return "{\"cluster\":" + Json.write(cluster) + ",\"task\":" + task(replica) + "}";
  }

  private static void addAddresses(ObjectNode cluster, JobReadContext job, Role role) {
    ArrayNode addresses = cluster.putArray(role.key());
    role.members()
        .forEach(
            replica -> addresses.add(job.qualifiedHost(replica) + ":" + role.template().port()));
  }

  /** A role's key is a DNS label, so it needs no escaping. */
  private static String task(Replica replica) {
    return "{\"type\":\"" + replica.role() + "\",\"index\":" + replica.index() + "}";
  }
}
