package io.coxswain.simulation;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.framework.Framework;
import io.coxswain.framework.trainingjob.TrainingJobFramework;
import io.coxswain.model.Replica;
import io.coxswain.model.RestartRequest;
import io.coxswain.model.settings.Setting;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Holds the random choices that define one job, and builds its spec and annotations from them. The
 * last four fields change as the job is edited.
 */
final class JobParameters {
  static final int LOST_NODE_SECONDS = 90;
  static final int STALL_SECONDS = 180;
  static final int START_SECONDS = 60;
  static final int FINISH_SECONDS = 600;
  static final int NO_LIMIT = Integer.MAX_VALUE;

  final String name;
  final Framework framework;
  final String restartPolicy;
  final String cleanPodPolicy;
  final String recovery;

  /** The job has no annotation, unless an edit makes it invalid. */
  final boolean unannotated;

  /** Its program saves a checkpoint and exits with 0 on all ranks when it loses one. */
  final boolean savesAndExits;

  final boolean hasServers;
  final boolean failsOnDisruption;
  final boolean watchesForStalls;
  final boolean hasStartTimeout;
  final boolean hasLogPatterns;
  final boolean followsProgress;

  /** Its kubelets answer for a failed container's log within a second. */
  final boolean hasReliableLogs;

  /** Set if the job has the annotation {@code max-restarts-without-progress}. */
  final Integer maxFutileRestarts;

  final int backoffLimit;
  final Integer ttlSeconds;
  final Integer deadlineSeconds;
  private final boolean sharesService;
  private final boolean ordered;
  int workers;
  boolean suspended;
  boolean invalid;
  RestartRequest restartRequest;

  JobParameters(String name, Framework framework, VirtualClock random) {
    this.name = name;
    this.framework = framework;
    restartPolicy =
        random.oneOf(
            isPaddle()
                ? List.of("Never", "Replace")
                : List.of("Never", "OnFailure", "ExitCode", "ExitCode"));
    cleanPodPolicy = random.oneOf(List.of("", "", "None", "Running", "All"));
    unannotated = random.chance(40);
    recovery = unannotated ? "auto" : random.oneOf(List.of("auto", "gang", "replica", "replica"));
    savesAndExits = random.chance(40);
    hasServers =
        isPaddle()
            || (List.of("TFJob", "PaddleJob").contains(framework.kind().name())
                && random.chance(50));
    failsOnDisruption = !unannotated && random.chance(15);
    watchesForStalls = !unannotated && random.chance(30);
    hasStartTimeout = !unannotated && random.chance(15);
    backoffLimit =
        random.oneOf(
            isPaddle() ? List.of(0, 1, 3, 100, 100) : List.of(0, 1, 3, 100, NO_LIMIT, NO_LIMIT));
    ttlSeconds = random.chance(40) ? random.oneOf(List.of(0, 20, 120)) : null;
    deadlineSeconds = random.chance(10) ? random.between(30, 400) : null;
    sharesService = !unannotated && random.chance(40);
    ordered = !unannotated && random.chance(30);
    workers = random.between(minWorkers(), 3);
    suspended = random.chance(5);
    hasLogPatterns = !unannotated && random.chance(40);
    followsProgress = !unannotated && random.chance(10);
    hasReliableLogs = random.chance(60);
    maxFutileRestarts = !unannotated && random.chance(followsProgress ? 60 : 10) ? 2 : null;
  }

  boolean isPaddle() {
    return framework.kind().equals(TrainingJobFramework.KIND);
  }

  String resource() {
    return framework.kind().plural();
  }

  /** A Paddle job's master and pservers are replaced whatever they do, and at no cost. */
  boolean isAuxiliary(Replica replica) {
    return isPaddle() && !replica.role().equals("trainer");
  }

  /**
   * Under auto, a job of one pod is no gang, so its recovery would depend on when it was resized.
   * Such jobs are avoided.
   */
  int minWorkers() {
    return recovery.equals("auto") && roles().size() == 1 ? 2 : 1;
  }

  boolean isGang() {
    return recovery.equals("gang") || (recovery.equals("auto") && !isPaddle());
  }

  /** Whether the replica's loss restarts the whole job. */
  boolean isInGang(Replica replica) {
    return isGang() && !(isPartialGang() && replica.role().equals("worker"));
  }

  boolean isPartialGang() {
    return isGang() && recovery.equals("auto") && hasServers;
  }

  /** Whether the replica's success may decide that of the job. */
  boolean decides(Replica replica) {
    return roles().containsKey("Master")
        ? replica.role().equals("master")
        : List.of("worker", "trainer").contains(replica.role());
  }

  boolean retries(int exitCode) {
    return restartPolicy.equals("ExitCode") ? exitCode >= 128 : !restartPolicy.equals("Never");
  }

  int futileRestartLimit() {
    return requireNonNullElse(maxFutileRestarts, backoffLimit == NO_LIMIT ? 6 : NO_LIMIT);
  }

  List<Replica> replicas() {
    List<Replica> replicas = new ArrayList<>();
    roles()
        .forEach(
            (role, count) ->
                IntStream.range(0, count)
                    .forEach(
                        index -> replicas.add(new Replica(role.toLowerCase(Locale.ROOT), index))));
    return replicas;
  }

  List<String> services() {
    if (isPaddle()) {
      return List.of();
    }
    return sharesService
        ? List.of(name)
        : replicas().stream().map(replica -> name + "-" + replica).toList();
  }

  ObjectNode annotations() {
    Map<String, String> settings = new TreeMap<>();
    settings.put("recovery", recovery);
    settings.put("on-disruption", failsOnDisruption ? "fail" : "replace");
    settings.put("service", sharesService ? "shared" : "per-replica");
    settings.put("lost-node-timeout", LOST_NODE_SECONDS + "s");
    settings.put("stall-timeout", watchesForStalls ? STALL_SECONDS + "s" : "never");
    settings.put("start-timeout", hasStartTimeout ? START_SECONDS + "s" : "never");
    if (hasLogPatterns) {
      settings.put("retry-on-log", "storage is (busy|down)");
      settings.put("fatal-on-log", "^ValueError: bad dataset");
    }
    if (followsProgress) {
      settings.put("progress", "auto");
    }
    if (maxFutileRestarts != null) {
      settings.put("max-restarts-without-progress", maxFutileRestarts.toString());
    }
    if (ordered) {
      settings.put("start-order", String.join(",", roles().keySet()));
    }
    if (unannotated) {
      settings.clear();
    }
    if (invalid) {
      settings.put("retry-exit-codes", "all of them");
    }
    ObjectNode annotations = Json.object();
    settings.forEach((setting, value) -> annotations.put(Setting.PREFIX + setting, value));
    if (restartRequest != null) {
      annotations.put(RestartRequest.ANNOTATION, restartRequest.toString());
    }
    return annotations;
  }

  ObjectNode spec() {
    ObjectNode spec = isPaddle() ? paddleSpec() : kubeflowSpec();
    spec.putObject("runPolicy")
        .put("cleanPodPolicy", cleanPodPolicy)
        .put("backoffLimit", backoffLimit == NO_LIMIT ? null : Integer.valueOf(backoffLimit))
        .put("ttlSecondsAfterFinished", ttlSeconds)
        .put("activeDeadlineSeconds", deadlineSeconds)
        .put("suspend", suspended);
    return spec;
  }

  private Map<String, Integer> roles() {
    Map<String, Integer> roles = new LinkedHashMap<>();
    switch (framework.kind().name()) {
      case "TFJob", "PaddleJob" -> {
        if (hasServers) {
          roles.put(framework.kind().name().equals("TFJob") ? "PS" : "Master", 1);
        }
      }
      case "JAXJob" -> {}
      case "TrainingJob" -> {
        if (restartPolicy.equals("Replace")) {
          roles.put("master", 1);
        }
        roles.put("pserver", 1);
      }
      default -> roles.put("Master", 1);
    }
    roles.put(isPaddle() ? "trainer" : "Worker", workers);
    return roles;
  }

  private ObjectNode paddleSpec() {
    ObjectNode spec = Json.object().put("fault_tolerant", restartPolicy.equals("Replace"));
    spec.putObject("pserver").put("min-instance", 1);
    spec.putObject("trainer")
        .put("entrypoint", "train")
        .put("min-instance", workers)
        .put("max-instance", workers);
    return spec;
  }

  private ObjectNode kubeflowSpec() {
    String stem = framework.kind().singular().replace("job", "");
    ObjectNode spec = Json.object();
    ObjectNode specs = spec.putObject((stem.equals("xgboost") ? "xgb" : stem) + "ReplicaSpecs");
    roles()
        .forEach(
            (role, count) ->
                specs
                    .putObject(role)
                    .put("replicas", count)
                    .put("restartPolicy", restartPolicy)
                    .withArray("/template/spec/containers")
                    .addObject()
                    .put("name", stem.equals("tf") ? "tensorflow" : stem)
                    .put("image", "trainer")
                    .putArray("command")
                    .add("train"));
    return spec;
  }
}
