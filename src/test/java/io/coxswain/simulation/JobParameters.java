package io.coxswain.simulation;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.framework.Framework;
import io.coxswain.framework.trainingjob.TrainingJobFramework;
import io.coxswain.model.Replica;
import io.coxswain.model.RestartRequest;
import io.coxswain.model.observed.ObjectReference;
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
 * Holds the random choices that define one job, and builds its annotations from them. The last four
 * fields change as the job is edited.
 */
final class JobParameters {
  static final int LOST_NODE_SECONDS = 90;
  static final int STALL_SECONDS = 180;
  static final int START_SECONDS = 60;
  static final int FINISH_SECONDS = 600;
  static final int NO_LIMIT = Integer.MAX_VALUE;
  static final Replica INITIALIZER = new Replica("dataset-initializer-0", 0);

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

  /** Its launcher's command shows that it can go on without a worker. */
  final boolean elastic;

  /** Its launcher's pod is created only once the workers are Ready. */
  final boolean waitsForWorkers;

  /** Its nodes wait for a dataset initializer to complete. */
  final boolean hasInitializer;

  /** Set for a TrainJob. */
  final ObjectReference runtime;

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

  JobParameters(String name, String runtimeName, Framework framework, VirtualClock random) {
    this.name = name;
    this.framework = framework;
    restartPolicy =
        random.oneOf(
            isPaddle()
                ? List.of("Never", "Replace")
                : isTrainJob()
                    ? List.of("Replace")
                    : List.of("Never", "OnFailure", "ExitCode", "ExitCode"));
    String byDefault = isTrainJob() ? "Running" : "";
    cleanPodPolicy = random.oneOf(List.of(byDefault, byDefault, "None", "Running", "All"));
    unannotated = random.chance(40);
    recovery = unannotated ? "auto" : random.oneOf(List.of("auto", "gang", "replica", "replica"));
    savesAndExits = random.chance(40);
    hasServers =
        isPaddle()
            || (List.of("TFJob", "PaddleJob").contains(framework.kind().name())
                && random.chance(50));
    elastic = hasLauncher() && random.chance(30);
    waitsForWorkers = hasLauncher() && random.chance(50);
    hasInitializer = isTrainJob() && random.chance(70);
    runtime = isTrainJob() ? oneOfTheRuntimes(runtimeName, random) : null;
    failsOnDisruption = !unannotated && random.chance(15);
    watchesForStalls = !unannotated && random.chance(30);
    hasStartTimeout = !unannotated && random.chance(15);
    backoffLimit =
        random.oneOf(
            isPaddle()
                ? List.of(0, 1, 3, 100, 100)
                : List.of(0, 1, 3, 100, defaultBackoffLimit(), defaultBackoffLimit()));
    ttlSeconds = random.chance(40) ? random.oneOf(List.of(0, 20, 120)) : null;
    deadlineSeconds = random.chance(10) ? random.between(30, 400) : null;
    sharesService = !unannotated && random.chance(40);
    ordered = !unannotated && !hasOneService() && random.chance(30);
    workers = random.between(minWorkers(), 3);
    suspended = random.chance(5);
    hasLogPatterns = !unannotated && random.chance(40);
    followsProgress = !unannotated && random.chance(10);
    hasReliableLogs = random.chance(60);
    maxFutileRestarts = !unannotated && random.chance(followsProgress ? 60 : 10) ? 2 : null;
  }

  private ObjectReference oneOfTheRuntimes(String runtimeName, VirtualClock random) {
    Framework.ReferencedKind kind = random.oneOf(framework.referencedKinds());
    return new ObjectReference(kind.kind(), kind.namespaced() ? "ml" : "", runtimeName);
  }

  boolean hasLauncher() {
    return framework.kind().name().equals("MPIJob");
  }

  boolean isTrainJob() {
    return framework.kind().name().equals("TrainJob");
  }

  /** Whether the kind fixes how its pods are named, and in which order they start. */
  boolean hasOneService() {
    return hasLauncher() || isTrainJob();
  }

  int defaultBackoffLimit() {
    return hasLauncher() || isTrainJob() ? 6 : NO_LIMIT;
  }

  /** Such a replica logs nothing, and never exits with 0 by itself. */
  boolean runsSshd(Replica replica) {
    return hasLauncher() && replica.role().equals("worker");
  }

  /** Whether the job waits for its other replicas once those that decide success have succeeded. */
  boolean waitsToFinish() {
    return !hasServers && !hasLauncher();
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
    return recovery.equals("auto") && (roles().size() == 1 || isTrainJob()) ? 2 : 1;
  }

  boolean isGang() {
    return recovery.equals("gang") || (recovery.equals("auto") && !isPaddle());
  }

  /** Whether the replica's loss restarts the whole job. */
  boolean isInGang(Replica replica) {
    boolean mayRestartAlone = replica.role().equals("worker") || replica.equals(INITIALIZER);
    return isGang() && !(isPartialGang() && mayRestartAlone);
  }

  /** A launcher's worker is replaced alone at first, even if it is in the gang. */
  boolean replacesSomeAlone() {
    return isPartialGang() || (hasLauncher() && recovery.equals("auto"));
  }

  private boolean isPartialGang() {
    return isGang() && recovery.equals("auto") && (hasServers || elastic || hasInitializer);
  }

  /** Whether the replica's success may decide that of the job. */
  boolean decides(Replica replica) {
    return roles().containsKey("Master")
        ? replica.role().equals("master")
        : List.of("worker", "trainer", "launcher", "node-0").contains(replica.role())
            && !runsSshd(replica);
  }

  boolean retries(int exitCode) {
    return restartPolicy.equals("ExitCode")
        ? exitCode >= 128
        : hasLauncher() || !restartPolicy.equals("Never");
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
    return sharesService || hasOneService()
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

  Map<String, Integer> roles() {
    Map<String, Integer> roles = new LinkedHashMap<>();
    switch (framework.kind().name()) {
      case "TFJob", "PaddleJob" -> {
        if (hasServers) {
          roles.put(framework.kind().name().equals("TFJob") ? "PS" : "Master", 1);
        }
      }
      case "JAXJob" -> {}
      case "MPIJob" -> roles.put("Launcher", 1);
      case "TrainJob" -> {
        if (hasInitializer) {
          roles.put(INITIALIZER.role(), 1);
        }
      }
      case "TrainingJob" -> {
        if (restartPolicy.equals("Replace")) {
          roles.put("master", 1);
        }
        roles.put("pserver", 1);
      }
      default -> roles.put("Master", 1);
    }
    roles.put(isPaddle() ? "trainer" : isTrainJob() ? "node-0" : "Worker", workers);
    return roles;
  }
}
