package io.coxswain.framework;

import static io.coxswain.framework.Roles.MASTER;
import static io.coxswain.framework.Roles.WORKER;

import io.coxswain.job.Json;
import io.coxswain.job.Kind;
import io.coxswain.job.Replica;
import io.coxswain.job.RestartPolicy;
import io.coxswain.job.Role;
import io.coxswain.job.RoleRules;
import io.coxswain.job.Schema;
import io.coxswain.job.Words;
import io.coxswain.job.Workload;
import io.coxswain.job.Workload.Success;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** TFJob: replicas learn about each other from {@code TF_CONFIG}. */
final class TensorFlow implements Framework {
  private static final String PS = "ps";
  private static final Set<String> TRAINING = Set.of("chief", MASTER, PS, WORKER);
  private static final String ALL_WORKERS = "AllWorkers";
  private static final Conventions CONVENTIONS =
      new Conventions(
          "tfReplicaSpecs",
          List.of("Chief", "Master", "PS", "Worker", "Evaluator"),
          true,
          "tensorflow",
          "tfjob-port",
          2222,
          RestartPolicy.NEVER);

  record Model(
      @Schema(value = "The roles: Chief (or Master), PS, Worker and Evaluator.", required = true)
          Map<String, ReplicaSpec> tfReplicaSpecs,
      @Schema("AllWorkers makes a job with no Chief wait for all Workers, not only Worker 0.")
          String successPolicy,
      @Schema("Gives a sparse TF_CONFIG, and lets the job outlive a failed Worker.")
          boolean enableDynamicWorker) {}

  @Override
  public Kind kind() {
    return Kind.kubeflow("TFJob");
  }

  @Override
  public String label() {
    return "tensorflow";
  }

  @Override
  public Class<Model> specModel() {
    return Model.class;
  }

  @Override
  public Workload describe(Submission job) {
    Model spec = job.spec(Model.class);
    Roles roles = CONVENTIONS.read(job, spec.tfReplicaSpecs());
    if (roles.has("chief") && roles.has(MASTER)) {
      job.refuse(
          roles.path(), "both Chief and Master are given", "keep Chief; Master is its older name");
    }
    String decider = roles.decider("Chief", "Master", "Worker");
    Success success =
        waitsForAllWorkers(job, spec) || !decider.equals(WORKER) ? Success.ALL : Success.FIRST;
    RoleRules rules = rules(spec, roles).withEvaluator("evaluator");
    if (!spec.enableDynamicWorker()) {
      return Workload.of(
          roles.all(), decider, success, rules, wiring(roles, denseConfig(job, roles)));
    }
    List<Role> dynamic =
        roles.all().stream()
            .map(role -> role.key().equals(WORKER) ? role.withStake(Role.Stake.EXPENDABLE) : role)
            .toList();
    return Workload.of(
        dynamic,
        decider,
        success,
        rules,
        wiring(roles, replica -> sparseConfig(job, roles, replica)));
  }

  private static RoleRules rules(Model spec, Roles roles) {
    List<Role> training =
        roles.all().stream().filter(role -> TRAINING.contains(role.key())).toList();
    if (roles.has(PS)) {
      return RoleRules.parameterServers(training, PS);
    }
    return spec.enableDynamicWorker()
        ? RoleRules.elastic(training)
        : RoleRules.synchronous(training);
  }

  /** A running job with an unknown policy also waits for all, which cannot end it too early. */
  private static boolean waitsForAllWorkers(Submission job, Model spec) {
    String policy = spec.successPolicy();
    if (!policy.isEmpty() && !policy.equalsIgnoreCase(ALL_WORKERS)) {
      job.refuse(
          "spec.successPolicy",
          Words.quote(policy) + " is not known",
          "use " + ALL_WORKERS + ", or leave it out");
    }
    return !policy.isEmpty();
  }

  /** A lone replica gets no {@code TF_CONFIG}, so that TensorFlow starts no server. */
  private static Workload.Wiring wiring(Roles roles, Function<Replica, String> config) {
    int known =
        roles.all().stream()
            .filter(role -> CONVENTIONS.roles().contains(role.name()))
            .mapToInt(Role::replicas)
            .sum();
    return known == 1
        ? (replica, pod) -> {}
        : (replica, pod) -> pod.envOfMain("TF_CONFIG", config.apply(replica));
  }

  /** All replicas share the list of addresses, which is long in a wide job, so it is built once. */
  private static Function<Replica, String> denseConfig(Submission job, Roles roles) {
    SoftCache shared =
        new SoftCache(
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
  private static String sparseConfig(Submission job, Roles roles, Replica replica) {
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

  private static void addAddresses(ObjectNode cluster, Submission job, Role role) {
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
