package io.coxswain.framework.kubeflow;

import static io.coxswain.framework.kubeflow.RoleList.MASTER;
import static io.coxswain.framework.kubeflow.RoleList.WORKER;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobReadContext;
import io.coxswain.model.ChildKind;
import io.coxswain.model.CrdSchemaHint;
import io.coxswain.model.DesiredResource;
import io.coxswain.model.JobId;
import io.coxswain.model.Replica;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.Workload;
import io.coxswain.model.rules.SuccessRule;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.text.Json;
import io.fabric8.kubernetes.api.model.autoscaling.v2.MetricSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Describes PyTorchJob. Its replicas connect to a Master or, if the job is elastic, to torchrun's
 * rendezvous.
 */
public final class PyTorchFramework implements Framework {
  private static final ReplicaSpecsReader REPLICA_SPECS =
      new ReplicaSpecsReader(
          "pytorchReplicaSpecs",
          List.of("Master", "Worker"),
          /* allowsOtherRoles= */ false,
          "pytorch",
          "pytorchjob-port",
          23456,
          RestartPolicy.ON_FAILURE);

  record Spec(
      @CrdSchemaHint(value = "The roles: Master and Worker.", required = true)
          Map<String, ReplicaSpec> pytorchReplicaSpecs,
      @CrdSchemaHint("Processes in each pod: auto, cpu, gpu or a number.") String nprocPerNode,
      @CrdSchemaHint("Lets Workers come and go, through torchrun's rendezvous.")
          @Nullable ElasticPolicy elasticPolicy) {}

  record ElasticPolicy(
      @Nullable Integer minReplicas,
      @Nullable Integer maxReplicas,
      @CrdSchemaHint("c10d (the default), etcd or etcd-v2.") String rdzvBackend,
      @CrdSchemaHint("Worker 0, by default.") String rdzvHost,
      @CrdSchemaHint("The Worker port, by default.") @Nullable Integer rdzvPort,
      String rdzvId,
      List<Option> rdzvConf,
      boolean standalone,
      @CrdSchemaHint("The older form of spec.nprocPerNode.") @Nullable Integer nProcPerNode,
      @CrdSchemaHint("How often torchrun restarts its processes.") @Nullable Integer maxRestarts,
      @CrdSchemaHint(
              value = "If set, a HorizontalPodAutoscaler resizes the Workers by these.",
              of = MetricSpec.class)
          List<JsonNode> metrics) {}

  record Option(String key, String value) {}

  /**
   * The administrator's settings for the init container that makes a Worker wait until the Master's
   * name resolves.
   *
   * @param template a JSON list of containers to use instead of the built-in one, or empty
   */
  public record InitContainer(String image, int maxTries, String template) {
    // The script tests the output of nslookup and not its exit code, because Busybox's exits
    // with 1 if any one search domain lacks the name.
    private static final String BUILT_IN =
        """
        [{"name": "init-pytorch", "image": "{{.InitContainerImage}}", "imagePullPolicy": "IfNotPresent",
          "resources": {"requests": {"cpu": "50m", "memory": "10Mi"}, "limits": {"cpu": "100m", "memory": "20Mi"}},
          "command": ["sh", "-c",
            "n=0; until nslookup {{.MasterAddr}} | grep ^Name: || getent hosts {{.MasterAddr}}; do n=$((n + 1)); \
        if [ $n -ge {{.MaxTries}} ]; then echo {{.MasterAddr}} does not resolve; exit 1; fi; sleep 2; done"]}]
        """;

    JsonNode containersFor(String master) {
      return Json.parse(
          (template.isEmpty() ? BUILT_IN : template)
              .replace("{{.InitContainerImage}}", image)
              .replace("{{.MaxTries}}", Integer.toString(maxTries))
              .replace("{{.MasterAddr}}", master));
    }
  }

  @Override
  public ResourceKind kind() {
    return ResourceKind.kubeflow("PyTorchJob");
  }

  @Override
  public Class<? extends Record> specModel() {
    return Spec.class;
  }

  @Override
  public Optional<String> scaledField() {
    return Optional.of(REPLICA_SPECS.field());
  }

  /** Elastic workers agree on the end of training among themselves, so one success shows it. */
  private static final class AnyWorker implements SuccessRule {
    @Override
    public int replicasNeeded(Role role) {
      return 1;
    }
  }

  @Override
  public Workload describe(JobReadContext job) {
    Spec spec = job.spec(Spec.class);
    RoleList roles = REPLICA_SPECS.read(job, spec.pytorchReplicaSpecs());
    validate(job, spec, roles);
    // The peer configurer lives as long as the job, so it must not hold the templates' JSON trees.
    Spec withoutTemplates = new Spec(Map.of(), spec.nprocPerNode(), spec.elasticPolicy());
    ElasticPolicy elastic = spec.elasticPolicy();
    SuccessRule success = elastic != null && !roles.has(MASTER) ? new AnyWorker() : SuccessRule.ALL;
    boolean sizeCanVary =
        elastic != null && minWorkers(elastic, roles) < maxWorkers(elastic, roles);
    return Workload.of(
            roles.all(),
            roles.successRole("Master", "Worker"),
            success,
            sizeCanVary
                ? RoleDependencies.elastic(roles.all())
                : RoleDependencies.synchronous(roles.all()),
            (replica, pod) -> configurePeers(withoutTemplates, roles, replica, pod))
        .withDependentResources(
            elastic == null || elastic.metrics().isEmpty()
                ? List.of()
                : List.of(autoscaler(job.id(), elastic, roles)));
  }

  private static void validate(JobReadContext job, Spec spec, RoleList roles) {
    roles.allowOneMaster();
    ElasticPolicy elastic = spec.elasticPolicy();
    if (elastic == null) {
      if (!roles.has(MASTER) && roles.total() > 1) {
        job.warn(
            "NoRendezvous",
            "With neither a Master nor spec.elasticPolicy, Workers get no address or rank");
      }
      if (roles.has(MASTER) && processesPerPod(spec) > 1) {
        job.warn(
            "RankCountsPods",
            "WORLD_SIZE counts processes but RANK counts pods; start the program with torchrun,"
                + " which sets both anew");
      }
      return;
    }
    if (!roles.has(WORKER)) {
      job.refuse(
          "spec.elasticPolicy", "an elastic job has no Worker", "give Worker at least one replica");
    } else if (minWorkers(elastic, roles) < 1
        || minWorkers(elastic, roles) > maxWorkers(elastic, roles)) {
      job.refuse(
          "spec.elasticPolicy.minReplicas",
          "%d to %d is not a range of replicas"
              .formatted(minWorkers(elastic, roles), maxWorkers(elastic, roles)),
          "use at least 1, and no more than maxReplicas");
    }
    if (elastic.nProcPerNode() != null && !spec.nprocPerNode().isEmpty()) {
      job.refuse(
          "spec.elasticPolicy.nProcPerNode",
          elastic.nProcPerNode() + " is given beside spec.nprocPerNode",
          "keep only spec.nprocPerNode");
    } else if (elastic.nProcPerNode() != null) {
      job.warn(
          "DeprecatedField",
          "spec.elasticPolicy.nProcPerNode is deprecated; use spec.nprocPerNode");
    }
  }

  private static void configurePeers(
      Spec spec, RoleList roles, Replica replica, PodManifestBuilder pod) {
    pod.defaultEnv("PYTHONUNBUFFERED", 1);
    if (roles.has(MASTER)) {
      String master = roles.firstHost(MASTER);
      pod.env("MASTER_PORT", roles.port(MASTER))
          .env("PET_MASTER_PORT", roles.port(MASTER))
          .env("MASTER_ADDR", master)
          .env("PET_MASTER_ADDR", master)
          .env("WORLD_SIZE", roles.total() * processesPerPod(spec))
          .env("RANK", roles.rank(replica))
          .env("PET_NODE_RANK", roles.rank(replica));
      if (replica.role().equals(WORKER) && !startsWorkersFirst(roles.job())) {
        roles.job().defaults().pytorchInit().containersFor(master).forEach(pod::initContainer);
      }
    }
    ElasticPolicy elastic = spec.elasticPolicy();
    if (!spec.nprocPerNode().isEmpty()) {
      pod.env("PET_NPROC_PER_NODE", spec.nprocPerNode());
    } else if (elastic == null || elastic.nProcPerNode() == null) {
      pod.defaultEnv("PET_NPROC_PER_NODE", "auto");
    }
    if (elastic == null) {
      pod.env("PET_NNODES", roles.total());
    } else {
      configureRendezvous(elastic, roles, replica, pod);
    }
  }

  /**
   * Whether {@code start-order} puts Workers before the Master. Workers must then not wait for the
   * Master's name, because the Master is created only once they are Ready.
   */
  private static boolean startsWorkersFirst(JobReadContext job) {
    return job.settings().get(Setting.START_ORDER).stream()
        .filter(role -> role.equals(MASTER) || role.equals(WORKER))
        .limit(1)
        .anyMatch(WORKER::equals);
  }

  private static void configureRendezvous(
      ElasticPolicy elastic, RoleList roles, Replica replica, PodManifestBuilder pod) {
    int port = requireNonNullElse(elastic.rdzvPort(), roles.port(WORKER));
    pod.env(
            "PET_RDZV_ENDPOINT",
            orDefault(elastic.rdzvHost(), roles.firstHost(WORKER)) + ":" + port)
        .env("PET_RDZV_BACKEND", orDefault(elastic.rdzvBackend(), "c10d").toLowerCase(Locale.ROOT))
        .env("PET_NNODES", minWorkers(elastic, roles) + ":" + maxWorkers(elastic, roles));
    if (elastic.maxRestarts() != null) {
      pod.env("PET_MAX_RESTARTS", elastic.maxRestarts());
    }
    if (elastic.nProcPerNode() != null) {
      pod.env("PET_NPROC_PER_NODE", elastic.nProcPerNode());
    }
    if (!elastic.rdzvId().isEmpty()) {
      pod.env("PET_RDZV_ID", elastic.rdzvId());
    }
    List<Option> options = new ArrayList<>(elastic.rdzvConf());
    if (needsIsHostOption(elastic, roles, replica)) {
      options.add(new Option("is_host", "1"));
    }
    if (!options.isEmpty()) {
      pod.env(
          "PET_RDZV_CONF",
          options.stream()
              .map(option -> option.key() + "=" + option.value())
              .collect(joining(",")));
    }
    if (elastic.standalone()) {
      pod.env("PET_STANDALONE", 1);
    }
  }

  /**
   * Whether this replica needs {@code is_host=1}. PyTorch decides once whether to host the
   * rendezvous, by comparing the endpoint with its own host name. Under a shared Service the two
   * differ, and the endpoint may not resolve yet.
   */
  private static boolean needsIsHostOption(ElasticPolicy elastic, RoleList roles, Replica replica) {
    return roles.job().settings().get(Setting.SERVICE) == Setting.Service.SHARED
        && replica.equals(new Replica(WORKER, 0))
        && elastic.rdzvHost().isEmpty()
        && orDefault(elastic.rdzvBackend(), "c10d").equalsIgnoreCase("c10d")
        && elastic.rdzvConf().stream().noneMatch(option -> option.key().equals("is_host"));
  }

  private static DesiredResource autoscaler(JobId job, ElasticPolicy elastic, RoleList roles) {
    ObjectNode spec =
        Json.object()
            .put("minReplicas", minWorkers(elastic, roles))
            .put("maxReplicas", maxWorkers(elastic, roles));
    spec.putObject("scaleTargetRef")
        .put("apiVersion", job.kind().apiVersion())
        .put("kind", job.kind().name())
        .put("name", job.name());
    spec.putArray("metrics").addAll(elastic.metrics());
    return new DesiredResource(ChildKind.AUTOSCALER, job.name(), Json.object().set("spec", spec));
  }

  private static int minWorkers(ElasticPolicy elastic, RoleList roles) {
    return requireNonNullElse(
        elastic.minReplicas(), requireNonNullElse(elastic.maxReplicas(), roles.count(WORKER)));
  }

  private static int maxWorkers(ElasticPolicy elastic, RoleList roles) {
    return requireNonNullElse(elastic.maxReplicas(), minWorkers(elastic, roles));
  }

  private static long processesPerPod(Spec spec) {
    return spec.nprocPerNode().matches("\\d{1,9}") ? Long.parseLong(spec.nprocPerNode()) : 1;
  }

  private static String orDefault(String text, String byDefault) {
    return text.isEmpty() ? byDefault : text;
  }
}
