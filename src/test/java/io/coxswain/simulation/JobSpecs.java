package io.coxswain.simulation;

import io.coxswain.fixture.SampleRuntime;
import io.coxswain.text.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds the spec of a job from its parameters, and that of a TrainJob's runtime. */
final class JobSpecs {
  private JobSpecs() {}

  static ObjectNode of(JobParameters params) {
    ObjectNode spec =
        params.isPaddle()
            ? paddleSpec(params)
            : params.isTrainJob() ? trainJobSpec(params) : kubeflowSpec(params);
    boolean hasDefaultCleanUp = params.isTrainJob() && params.cleanPodPolicy.equals("Running");
    (params.isTrainJob() ? spec : spec.putObject("runPolicy"))
        .put("cleanPodPolicy", hasDefaultCleanUp ? "" : params.cleanPodPolicy)
        .put(
            "backoffLimit",
            params.backoffLimit == params.defaultBackoffLimit()
                ? null
                : Integer.valueOf(params.backoffLimit))
        .put("ttlSecondsAfterFinished", params.ttlSeconds)
        .put("activeDeadlineSeconds", params.deadlineSeconds)
        .put("suspend", params.suspended);
    return spec;
  }

  /** The versions of a runtime differ in their image. */
  static ObjectNode runtime(JobParameters params, String image) {
    ObjectNode spec =
        (params.hasInitializer ? SampleRuntime.torchWithDataset() : SampleRuntime.torch())
            .jobSet(
                "volumeClaimPolicies",
                "[{'templates': [{'metadata': {'name': 'initializer'}, 'spec': {}}]}]")
            .spec();
    for (JsonNode pod : spec.findParents("containers")) {
      // Without a volume of its own, a pod mounts the claim.
      ((ObjectNode) pod).remove("volumes");
      pod.withObject("/containers/0").put("image", image);
    }
    return spec;
  }

  private static ObjectNode trainJobSpec(JobParameters params) {
    ObjectNode spec = Json.object();
    spec.putObject("runtimeRef")
        .put("kind", params.runtime.kind().name())
        .put("name", params.runtime.name());
    spec.putObject("trainer").put("numNodes", params.workers);
    return spec;
  }

  private static ObjectNode paddleSpec(JobParameters params) {
    ObjectNode spec = Json.object().put("fault_tolerant", params.restartPolicy.equals("Replace"));
    spec.putObject("pserver").put("min-instance", 1);
    spec.putObject("trainer")
        .put("entrypoint", "train")
        .put("min-instance", params.workers)
        .put("max-instance", params.workers);
    return spec;
  }

  private static ObjectNode kubeflowSpec(JobParameters params) {
    String stem = params.framework.kind().singular().replace("job", "");
    ObjectNode spec = Json.object();
    ObjectNode specs = spec.putObject((stem.equals("xgboost") ? "xgb" : stem) + "ReplicaSpecs");
    params
        .roles()
        .forEach(
            (role, count) ->
                specs
                    .putObject(role)
                    .put("replicas", count)
                    .put("restartPolicy", params.restartPolicy)
                    .withArray("/template/spec/containers")
                    .addObject()
                    .put("name", stem.equals("tf") ? "tensorflow" : stem)
                    .put("image", "trainer")
                    .putArray("command")
                    .add("train"));
    if (params.hasLauncher()) {
      spec.put(
          "launcherCreationPolicy", params.waitsForWorkers ? "WaitForWorkersReady" : "AtStartup");
    }
    if (params.elastic) {
      specs
          .withArray("/Launcher/template/spec/containers/0/command")
          .add("/etc/mpi/discover_hosts.sh");
    }
    return spec;
  }
}
