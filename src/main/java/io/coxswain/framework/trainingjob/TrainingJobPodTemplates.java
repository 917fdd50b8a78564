package io.coxswain.framework.trainingjob;

import static io.coxswain.framework.trainingjob.TrainingJobFramework.MASTER;
import static io.coxswain.framework.trainingjob.TrainingJobFramework.PSERVER;
import static io.coxswain.framework.trainingjob.TrainingJobFramework.TRAINER;

import io.coxswain.framework.JobReadContext;
import io.coxswain.model.template.ComputeResources;
import io.coxswain.model.template.PodTemplate;
import io.coxswain.text.Json;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds the pod templates of a TrainingJob's roles, as the image's start script expects them. */
record TrainingJobPodTemplates(JobReadContext job, TrainingJobSpec spec) {
  private static final String LEGACY_GPU = "alpha.kubernetes.io/nvidia-gpu";
  private static final String ETCD_DATA = "coxswain-etcd";
  private static final String MASTER_RESOURCES =
      """
      {"requests": {"cpu": "1", "memory": "500Mi"}, "limits": {"cpu": "2", "memory": "1Gi"}}
      """;
  private static final String OWN_ETCD =
      "etcd --name etcd0 --data-dir /var/lib/etcd/data"
          + " --advertise-client-urls http://$(POD_IP):2379,http://$(POD_IP):4001"
          + " --listen-client-urls http://0.0.0.0:2379,http://0.0.0.0:4001"
          + " --initial-advertise-peer-urls http://$(POD_IP):2380"
          + " --listen-peer-urls http://0.0.0.0:2380"
          + " --initial-cluster etcd0=http://$(POD_IP):2380 --initial-cluster-state new";

  /**
   * The start script always looks for etcd at the master's address. So with an external etcd, the
   * master's pod runs a gateway to it.
   */
  private static final String ETCD_GATEWAY =
      "etcd gateway start --listen-addr=0.0.0.0:2379 --endpoints=";

  PodTemplate master() {
    ObjectNode resources = resources(spec.master().resources());
    ObjectNode master =
        container(
            MASTER, "start_master", resources.isEmpty() ? Json.parse(MASTER_RESOURCES) : resources);
    ArrayNode ports = master.putArray("ports");
    ports.addObject().put("name", "master-port").put("containerPort", 8080);
    ports.addObject().put("name", "etcd-port").put("containerPort", 2379);

    ObjectNode pod = pod("paddle-job-master", master);
    ObjectNode podSpec = pod.withObjectProperty("spec");
    ObjectNode etcd = podSpec.withArrayProperty("containers").addObject();
    etcd.put("name", "etcd").put("image", images().etcdImage()).set("env", variables());
    pullPolicy(etcd, "");
    if (spec.etcdEndpoint().isEmpty()) {
      command(etcd, OWN_ETCD);
      // etcd's data is on a volume, so that the job's progress survives a restart of the container.
      podSpec.withArrayProperty("volumes").addObject().put("name", ETCD_DATA).putObject("emptyDir");
      etcd.putArray("volumeMounts")
          .addObject()
          .put("name", ETCD_DATA)
          .put("mountPath", "/var/lib/etcd");
    } else {
      command(etcd, ETCD_GATEWAY + spec.etcdEndpoint().replace("http://", ""));
    }
    return PodTemplate.of(pod, MASTER, 8080);
  }

  PodTemplate pserver() {
    String start = spec.faultTolerant() ? "start_new_pserver" : "start_pserver";
    return pserverOrTrainer(PSERVER, "paddle-job-pserver", start, spec.pserver().resources());
  }

  PodTemplate trainer() {
    // Without the API version, the script skips the entrypoint and exits with 0.
    String start = spec.faultTolerant() ? "start_new_trainer" : "start_trainer v2";
    return pserverOrTrainer(TRAINER, "paddle-job", start, spec.trainer().resources());
  }

  private PodTemplate pserverOrTrainer(
      String role, String label, String start, @Nullable JsonNode resources) {
    ObjectNode container = container(role, start, resources(resources)).set("env", variables());
    ArrayNode ports = container.putArray("ports");
    for (int each = 0; each < Math.min(spec.portCount(), TrainingJobFramework.MAX_PORTS); each++) {
      int port = spec.port() + each;
      ports.addObject().put("name", "jobport-" + port).put("containerPort", port);
    }
    return PodTemplate.of(pod(label, container), role, spec.port());
  }

  private ObjectNode pod(String label, ObjectNode container) {
    ObjectNode pod = Json.object();
    pod.putObject("metadata").putObject("labels").put(label, job.id().name());
    ObjectNode podSpec = pod.putObject("spec");
    podSpec.putArray("containers").add(container);
    addAll(podSpec, "volumes", spec.volumes());
    addAll(podSpec, "imagePullSecrets", spec.imagePullSecrets());
    if (spec.onHostNetwork() || spec.hostNetwork()) {
      podSpec.put("hostNetwork", true);
    }
    if (!spec.schedulerName().isEmpty()) {
      podSpec.put("schedulerName", spec.schedulerName());
    }
    return pod;
  }

  private ObjectNode container(String role, String start, JsonNode resources) {
    ObjectNode container =
        Json.object()
            .put("name", role)
            .put("image", spec.image().isBlank() ? images().image() : spec.image())
            .set("resources", resources);
    command(container, "paddle_k8s " + start);
    pullPolicy(container, role.equals(PSERVER) ? "" : "Always");
    addAll(
        container,
        "volumeMounts",
        Stream.concat(spec.mounts().stream(), spec.volumeMounts().stream()).distinct().toList());
    return container;
  }

  private ArrayNode variables() {
    TrainingJobSpec.Trainer trainer = spec.trainer();
    ComputeResources request =
        ComputeResources.requestOf(Json.object().set("resources", resources(trainer.resources())));
    long threads =
        request.gpus() > 0 ? request.gpus() : Math.max(1, (request.millicores() + 999) / 1000);
    ArrayNode env = Json.MAPPER.createArrayNode();
    add(env, "PADDLE_JOB_NAME", job.id().name());
    add(env, "TRAINERS", trainer.minInstance());
    add(env, "PSERVERS", spec.pserver().minInstance());
    add(env, "ENTRY", trainer.entrypoint());
    add(env, "TOPOLOGY", trainer.entrypoint());
    add(env, "TRAINER_PACKAGE", trainer.workspace());
    add(env, "PADDLE_INIT_PORT", spec.port());
    add(env, "PADDLE_INIT_TRAINER_COUNT", threads);
    add(env, "PADDLE_INIT_PORTS_NUM", spec.densePorts());
    add(env, "PADDLE_INIT_PORTS_NUM_FOR_SPARSE", spec.sparsePorts());
    add(env, "PADDLE_INIT_NUM_GRADIENT_SERVERS", trainer.minInstance());
    add(env, "PADDLE_INIT_NUM_PASSES", spec.passes());
    add(env, "PADDLE_INIT_USE_GPU", request.gpus() > 0 ? 1 : 0);
    add(env, "LD_LIBRARY_PATH", "/usr/local/cuda/lib64");
    addField(env, "NAMESPACE", "metadata.namespace");
    addField(env, "POD_IP", "status.podIP");
    return env;
  }

  /** Returns a copy in which GPUs have the resource name that Kubernetes has used since 1.11. */
  private static ObjectNode resources(@Nullable JsonNode written) {
    ObjectNode resources = written instanceof ObjectNode given ? given.deepCopy() : Json.object();
    for (JsonNode list : resources) {
      if (list instanceof ObjectNode amounts && amounts.has(LEGACY_GPU)) {
        amounts.putIfAbsent(ComputeResources.GPU, amounts.remove(LEGACY_GPU));
      }
    }
    return resources.removeIf(JsonNode::isEmpty);
  }

  private void pullPolicy(ObjectNode container, String byDefault) {
    String policy = images().pullPolicy().isEmpty() ? byDefault : images().pullPolicy();
    if (!policy.isEmpty()) {
      container.put("imagePullPolicy", policy);
    }
  }

  private TrainingJobFramework.Images images() {
    return job.defaults().paddleImages();
  }

  private static void command(ObjectNode container, String words) {
    List.of(words.split(" ", -1)).forEach(container.putArray("command")::add);
  }

  private static void addAll(ObjectNode parent, String field, List<JsonNode> items) {
    if (!items.isEmpty()) {
      parent.putArray(field).addAll(items);
    }
  }

  private static void add(ArrayNode env, String name, Object value) {
    env.addObject().put("name", name).put("value", value.toString());
  }

  private static void addField(ArrayNode env, String name, String path) {
    env.addObject()
        .put("name", name)
        .putObject("valueFrom")
        .putObject("fieldRef")
        .put("fieldPath", path);
  }
}
