package io.coxswain.framework.trainjob;

import io.coxswain.framework.JobReadContext;
import io.coxswain.model.Replica;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import io.coxswain.text.Quantities;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The variables by which the pods of a torch, JAX or XGBoost runtime find each other.
 *
 * @param variables as a container has them. There are none under any other policy
 * @param trainer the name of the group whose main container gets them
 * @param targets other containers that get them
 */
record PolicyVariables(
    List<ObjectNode> variables, String trainer, List<RuntimeSpec.EnvTarget> targets) {
  private static final int PORT = 29_500;
  private static final PolicyVariables NONE = new PolicyVariables(List.of(), "", List.of());

  static PolicyVariables of(
      TrainingRuntime runtime, TrainJobSpec.Trainer own, JobSetLayout layout) {
    RuntimeSpec.MlPolicy policy = runtime.policy();
    RuntimeSpec.Torch torch = policy.torch();
    boolean isJax = TrainingRuntime.isSet(policy.jax());
    if (torch == null && policy.mpi() == null && TrainingRuntime.isSet(own.numProcPerNode())) {
      runtime
          .job()
          .warn(
              "IgnoredField",
              "spec.trainer.numProcPerNode is ignored: only the torch and MPI policies use it");
    }
    if (torch == null && !isJax && !TrainingRuntime.isSet(policy.xgboost())) {
      return NONE;
    }
    JobGroup group =
        layout.groups().stream()
            .filter(each -> each.step().equals(JobGroup.TRAINER))
            .findFirst()
            .orElse(null);
    if (group == null) {
      if (runtime.job().problemCount() == 0) {
        runtime.refuse(
            "spec.mlPolicy",
            "no group is labelled as the trainer",
            "label the Job template of one");
      }
      return NONE;
    }
    String first = layout.hostOf(new Replica(group.roleKey(0), 0));
    JsonNode resources = group.template().newBuilder().main().path("resources");
    List<ObjectNode> variables;
    if (torch != null) {
      variables =
          List.of(
              value("PET_NNODES", group.pods()),
              value("PET_NPROC_PER_NODE", torchProcesses(runtime, own, torch, resources)),
              index("PET_NODE_RANK"),
              value("PET_MASTER_ADDR", first),
              value("PET_MASTER_PORT", PORT));
    } else if (isJax) {
      variables =
          List.of(
              value("JAX_NUM_PROCESSES", group.pods()),
              index("JAX_PROCESS_ID"),
              value("JAX_COORDINATOR_ADDRESS", first + ":" + PORT));
    } else {
      variables =
          List.of(
              value("DMLC_TRACKER_URI", first),
              value("DMLC_TRACKER_PORT", PORT),
              index("DMLC_TASK_ID"),
              value("DMLC_NUM_WORKER", (long) group.pods() * Math.max(1, gpusIn(resources))));
    }
    if (!isJax) {
      refuseReserved(
          runtime.job(), own, variables.stream().map(each -> Json.text(each, "name")).toList());
    }
    return new PolicyVariables(variables, group.name(), targetsOf(runtime, torch, layout.groups()));
  }

  /** Refuses a job that sets a variable which its policy sets. */
  static void refuseReserved(JobReadContext job, TrainJobSpec.Trainer own, List<String> reserved) {
    for (int index = 0; index < own.env().size(); index++) {
      String name = Json.text(own.env().get(index), "name");
      if (reserved.contains(name)) {
        job.refuse(
            "spec.trainer.env[" + index + "].name",
            "the runtime's policy sets " + name,
            "remove it");
      }
    }
  }

  /** The amount of the first resource whose name has "gpu" in it. */
  static int gpusIn(JsonNode resources) {
    return amountOf(resources, name -> name.toLowerCase(Locale.ROOT).contains("gpu"));
  }

  void configure(JobGroup group, PodManifestBuilder pod) {
    Set<String> containers = new HashSet<>();
    targets.stream()
        .filter(target -> target.jobName().equals(group.name()))
        .forEach(target -> containers.addAll(target.containerNames()));
    if (group.name().equals(trainer)) {
      containers.add(JobGroup.NODE);
      ArrayNode ports = pod.main().withArrayProperty("ports");
      if (ports.valueStream().noneMatch(port -> port.path("containerPort").asInt(0) == PORT)) {
        ports.addObject().put("containerPort", PORT);
      }
    }
    pod.allContainers().stream()
        .filter(container -> containers.contains(Json.text(container, "name")))
        .forEach(
            container ->
                variables.forEach(
                    variable -> container.withArrayProperty("env").add(variable.deepCopy())));
  }

  /** Without GPUs, torchrun's own count would be that of the node's cores, not of the pod's. */
  private static String torchProcesses(
      TrainingRuntime runtime,
      TrainJobSpec.Trainer own,
      RuntimeSpec.Torch torch,
      JsonNode resources) {
    boolean isOwn = TrainingRuntime.isSet(own.numProcPerNode());
    JsonNode written = isOwn ? own.numProcPerNode() : torch.numProcPerNode();
    String wanted =
        written != null && TrainingRuntime.isSet(written) ? written.asString("") : "auto";
    if (!wanted.matches("auto|cpu|gpu|[1-9]\\d{0,8}")) {
      runtime
          .job()
          .refuse(
              isOwn
                  ? "spec.trainer.numProcPerNode"
                  : runtime.field("spec.mlPolicy.torch.numProcPerNode"),
              MessageText.quote(wanted) + " is not valid",
              "use auto, cpu, gpu, or a number from 1");
    }
    boolean countsCores = wanted.equals("cpu") || (wanted.equals("auto") && gpusIn(resources) == 0);
    return countsCores ? Integer.toString(Math.max(1, amountOf(resources, "cpu"::equals))) : wanted;
  }

  private static List<RuntimeSpec.EnvTarget> targetsOf(
      TrainingRuntime runtime, RuntimeSpec.@Nullable Torch torch, List<JobGroup> groups) {
    List<RuntimeSpec.EnvTarget> targets =
        torch == null || torch.envInjection() == null ? List.of() : torch.envInjection().targets();
    Map<String, List<String>> containers = new HashMap<>();
    for (JobGroup group : targets.isEmpty() ? List.<JobGroup>of() : groups) {
      containers.put(
          group.name(),
          group.template().newBuilder().allContainers().stream()
              .map(each -> Json.text(each, "name"))
              .toList());
    }
    for (int index = 0; index < targets.size(); index++) {
      RuntimeSpec.EnvTarget target = targets.get(index);
      if (!containers
          .getOrDefault(target.jobName(), List.of())
          .containsAll(target.containerNames())) {
        runtime.refuse(
            "spec.mlPolicy.torch.envInjection.targets[" + index + "]",
            "it names a group or a container that the runtime lacks",
            "correct the name");
      }
    }
    return targets;
  }

  /** A request, or else a limit, rounded up. */
  private static int amountOf(JsonNode resources, Predicate<String> resource) {
    return Stream.of("requests", "limits")
        .flatMap(amounts -> resources.path(amounts).propertyStream())
        .filter(amount -> resource.test(amount.getKey()))
        .map(amount -> Quantities.parse(amount.getValue()))
        .filter(amount -> amount.signum() > 0)
        .findFirst()
        .map(
            amount ->
                amount
                    .min(BigDecimal.valueOf(Integer.MAX_VALUE))
                    .setScale(0, RoundingMode.CEILING)
                    .intValue())
        .orElse(0);
  }

  private static ObjectNode value(String name, Object value) {
    return Json.object().put("name", name).put("value", value.toString());
  }

  private static ObjectNode index(String name) {
    ObjectNode variable = Json.object().put("name", name);
    variable
        .putObject("valueFrom")
        .putObject("fieldRef")
        .put("fieldPath", JobSetLayout.INDEX_FIELD);
    return variable;
  }
}
