package io.coxswain.framework.kubeflow;

import static io.coxswain.framework.kubeflow.RoleList.MASTER;
import static io.coxswain.framework.kubeflow.RoleList.WORKER;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobReadContext;
import io.coxswain.model.CrdField;
import io.coxswain.model.Replica;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.Workload;
import io.coxswain.model.Workload.SuccessRule;
import io.coxswain.text.Json;
import io.coxswain.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** TFJob: replicas learn about each other from {@code TF_CONFIG}. */
public final class TensorFlowFramework implements Framework {
  private static final String PS = "ps";
  private static final Set<String> TRAINING = Set.of("chief", MASTER, PS, WORKER);
  private static final String ALL_WORKERS = "AllWorkers";
  private static final ReplicaSpecsReader CONVENTIONS =
      new ReplicaSpecsReader(
          "tfReplicaSpecs",
          List.of("Chief", "Master", "PS", "Worker", "Evaluator"),
          true,
          "tensorflow",
          "tfjob-port",
          2222,
          RestartPolicy.NEVER);

  record Model(
      @CrdField(value = "The roles: Chief (or Master), PS, Worker and Evaluator.", required = true)
          Map<String, ReplicaSpec> tfReplicaSpecs,
      @CrdField("AllWorkers makes a job with no Chief wait for all Workers, not only Worker 0.")
          String successPolicy,
      @CrdField("Gives a sparse TF_CONFIG, and lets the job outlive a failed Worker.")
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
  public Class<Model> specModel() {
    return Model.class;
  }

  @Override
  public Workload describe(JobReadContext job) {
    Model spec = job.spec(Model.class);
    RoleList roles = CONVENTIONS.read(job, spec.tfReplicaSpecs());
    if (roles.has("chief") && roles.has(MASTER)) {
      job.refuse(
          roles.path(), "both Chief and Master are given", "keep Chief; Master is its older name");
    }
    String decider = roles.decider("Chief", "Master", "Worker");
    SuccessRule success =
        waitsForAllWorkers(job, spec) || !decider.equals(WORKER)
            ? SuccessRule.ALL
            : SuccessRule.FIRST;
    RoleDependencies rules = rules(spec, roles).withEvaluator("evaluator");
    if (!spec.enableDynamicWorker()) {
      return Workload.of(
          roles.all(), decider, success, rules, wiring(roles, denseConfig(job, roles)));
    }
    List<Role> dynamic =
        roles.all().stream()
            .map(
                role ->
                    role.key().equals(WORKER)
                        ? role.withImportance(Role.Importance.OPTIONAL)
                        : role)
            .toList();
    return Workload.of(
        dynamic,
        decider,
        success,
        rules,
        wiring(roles, replica -> sparseConfig(job, roles, replica)));
  }

  private static RoleDependencies rules(Model spec, RoleList roles) {
    List<Role> training =
        roles.all().stream().filter(role -> TRAINING.contains(role.key())).toList();
    if (roles.has(PS)) {
      return RoleDependencies.parameterServers(training, PS);
    }
    return spec.enableDynamicWorker()
        ? RoleDependencies.elastic(training)
        : RoleDependencies.synchronous(training);
  }

  /** A running job with an unknown policy also waits for all, which cannot end it too early. */
  private static boolean waitsForAllWorkers(JobReadContext job, Model spec) {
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
  private static Workload.PeerConfigurer wiring(RoleList roles, Function<Replica, String> config) {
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
