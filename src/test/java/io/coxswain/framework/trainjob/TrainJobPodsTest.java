package io.coxswain.framework.trainjob;

import static io.coxswain.fixture.SampleJob.json;
import static io.coxswain.fixture.SampleJob.trainJob;
import static io.coxswain.fixture.SampleRuntime.torch;
import static io.coxswain.fixture.SampleRuntime.torchWithDataset;
import static io.coxswain.fixture.SampleRuntime.withPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.fixture.SampleRuntime;
import io.coxswain.model.ChildKind;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.plan.resources.ChildAction;
import io.coxswain.text.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Tests the children that a TrainJob and its runtime make together. */
class TrainJobPodsTest {
  private static final String INDEX =
      "metadata.annotations['batch.kubernetes.io/job-completion-index']";

  @Test
  void podsHaveTheNamesAndLabelsThatJobSetGives() {
    JobScenario job =
        torch()
            .group("extra", "")
            .inGroup("replicas", 2)
            .job("parallelism", 3)
            .nodes(2)
            .start()
            .exit("node-0-0", 1);

    JsonNode pod = job.manifest("extra-1-2");
    assertThat(pod.at("/spec/hostname").asString() + "." + pod.at("/spec/subdomain").asString())
        .isEqualTo("j-extra-1-2.j");
    Map<String, String> expected =
        Map.of(
            "jobset-name",
            "j",
            "replicatedjob-name",
            "extra",
            "job-index",
            "1",
            "restart-attempt",
            "1",
            "replicatedjob-replicas",
            "2",
            "global-replicas",
            "3",
            "job-global-index",
            "2",
            "group-name",
            "default",
            "job-group-index",
            "2",
            "jobset-uid",
            "job-uid");
    for (String place : List.of("labels", "annotations")) {
      expected.forEach(
          (name, value) ->
              assertThat(Json.text(pod.at("/metadata/" + place), "jobset.sigs.k8s.io/" + name))
                  .as(name)
                  .isEqualTo(value));
      assertThat(
              Json.text(pod.at("/metadata/" + place), "batch.kubernetes.io/job-completion-index"))
          .isEqualTo("2");
    }
    assertThat(Json.text(pod.at("/metadata/labels"), "job-name")).isEqualTo("j-extra-1");
    assertThat(job.manifest(ChildKind.SERVICE, "j").at("/spec/selector"))
        .isEqualTo(json("{'jobset.sigs.k8s.io/jobset-name': 'j'}"));
  }

  @Test
  void aJobWithNoTrainerGetsTheVariablesWithTheRealGroupAndSubdomain() {
    SampleRuntime runtime =
        withPolicy("{'numNodes': 2, 'torch': {}}")
            .group("gpu", "trainer")
            .jobSet("network/subdomain", "'net'");

    JobScenario job = trainJob(runtime.spec()).submit();

    assertThat(job.variables("gpu-0-1"))
        .containsExactly(
            "PET_NNODES=2",
            "PET_NPROC_PER_NODE=1",
            "PET_NODE_RANK=" + INDEX,
            "PET_MASTER_ADDR=j-gpu-0-0.net",
            "PET_MASTER_PORT=29500",
            "JOB_COMPLETION_INDEX=" + INDEX,
            "COXSWAIN_ATTEMPT=0");
    assertThat(job.manifest("gpu-0-1").at("/spec/containers/0/ports"))
        .isEqualTo(json("[{'containerPort': 29500}]"));
    assertThat(job.names(ChildKind.SERVICE)).containsExactly("net");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          torch   | {'requests': {'cpu': '2500m'}}        | PET_NPROC_PER_NODE=3
          torch   | {'limits': {'nvidia.com/gpu': 4}}     | PET_NPROC_PER_NODE=auto
          jax     | {}                                    | JAX_COORDINATOR_ADDRESS=j-node-0-0.j:29500
          xgboost | {}                                    | DMLC_NUM_WORKER=3
          xgboost | {'limits': {'amd.com/gpu': 2}}        | DMLC_NUM_WORKER=6
          """)
  void eachPolicyCountsItsProcesses(String policy, String resources, String variable) {
    SampleJob job =
        withPolicy("{'" + policy + "': {}}")
            .group("node", "trainer")
            .nodes(3)
            .spec("trainer/resourcesPerNode", resources);

    assertThat(job.submit().variables("node-0-2")).contains(variable);
  }

  @Test
  void torchsVariablesReachTheContainersThatTheRuntimeNames() {
    SampleRuntime runtime =
        torch()
            .pod("initContainers", "[{'name': 'probe', 'image': 'i'}]")
            .set(
                "/mlPolicy/torch/envInjection/targets",
                "[{'jobName': 'node', 'containerNames': ['probe']}]");

    assertThat(
            runtime
                .nodes(2)
                .submit()
                .manifest("node-0-0")
                .at("/spec/initContainers/0/env")
                .findValuesAsString("name"))
        .contains("PET_NNODES", "JOB_COMPLETION_INDEX");
  }

  @Test
  void theJobsFieldsAreMergedIntoTheRuntimes() {
    SampleRuntime runtime =
        torchWithDataset()
            .pod(
                "containers/0/env",
                "[{'name': 'A', 'value': 'runtime'}, {'name': 'B', 'value': 'runtime'}]")
            .pod("containers/0/resources", "{'limits': {'cpu': 1, 'memory': '1Gi'}}");
    JobScenario job =
        runtime
            .nodes(1)
            .spec("trainer/image", "'own'")
            .spec("trainer/env", "[{'name': 'C', 'value': 'job'}, {'name': 'A', 'value': 'job'}]")
            .spec("trainer/resourcesPerNode", "{'limits': {'cpu': 2}}")
            .spec(
                "initializer/dataset", "{'storageUri': 's3://data', 'secretRef': {'name': 'keys'}}")
            .submit();
    assertThat(job.variables("dataset-initializer-0-0")).startsWith("STORAGE_URI=s3://data");
    assertThat(job.manifest("dataset-initializer-0-0").at("/spec/containers/0/envFrom"))
        .isEqualTo(json("[{'secretRef': {'name': 'keys'}}]"));

    JsonNode node =
        job.exit("dataset-initializer-0-0", 0).manifest("node-0-0").at("/spec/containers/0");

    assertThat(job.variables("node-0-0")).startsWith("A=job", "B=runtime", "C=job");
    assertThat(node.path("image").asString()).isEqualTo("own");
    assertThat(node.path("command")).isEqualTo(json("['run']"));
    assertThat(node.path("resources")).isEqualTo(json("{'limits': {'cpu': 2, 'memory': '1Gi'}}"));
  }

  @Test
  void patchesApplyInOrderAsStrategicMerges() {
    SampleJob job =
        torch()
            .pod("nodeSelector", "{'zone': 'a', 'pool': 'any'}")
            .pod("tolerations", "[{'key': 'old'}]")
            .nodes(1)
            .spec(
                "runtimePatches",
                List.of(
                    patch(
                        "{'nodeSelector': {'pool': 'first'}, 'tolerations': [{'key': 'new'}],"
                            + " 'volumes': [{'name': 'initializer', 'nfs': {'path': '/'}}]}"),
                    patch(
                        "{'nodeSelector': {'pool': 'second'}, 'containers': [{'name': 'node',"
                            + " 'volumeMounts': [{'name': 'initializer', 'mountPath':"
                            + " '/more'}]}]}")));

    JsonNode pod = job.submit().manifest("node-0-0").path("spec");

    assertThat(pod.path("nodeSelector")).isEqualTo(json("{'zone': 'a', 'pool': 'second'}"));
    assertThat(pod.path("tolerations")).isEqualTo(json("[{'key': 'new'}]"));
    assertThat(pod.path("volumes"))
        .isEqualTo(json("[{'name': 'initializer', 'nfs': {'path': '/'}}]"));
    assertThat(pod.at("/containers/0/volumeMounts").findValuesAsString("mountPath"))
        .containsExactly("/data", "/more");
  }

  @ParameterizedTest
  @CsvSource({"Delete, true", "Retain, false"})
  void aClaimIsMountedByNameAndOutlivesAllButTheJob(String whenDeleted, boolean owned) {
    SampleRuntime runtime =
        torch()
            .pod("volumes", "[]")
            .jobSet(
                "volumeClaimPolicies",
                "[{'retentionPolicy': {'whenDeleted': '"
                    + whenDeleted
                    + "'}, 'templates': [{'metadata': {'name': 'initializer', 'labels': {'a':"
                    + " 'b'}}, 'spec': {'volumeMode': 'Filesystem'}}]}]");
    JobScenario job = runtime.nodes(1).start();
    assertThat(job.manifest("node-0-0").at("/spec/volumes"))
        .isEqualTo(
            json(
                "[{'name': 'initializer', 'persistentVolumeClaim': {'claimName':"
                    + " 'initializer-j'}}]"));

    JsonNode claim =
        job.edit(it -> it.spec("suspend", true)).manifest(ChildKind.CLAIM, "initializer-j");

    assertThat(claim.at("/metadata/ownerReferences")).hasSize(owned ? 1 : 0);
    assertThat(claim.at("/metadata/labels/a").asString()).isEqualTo("b");
    assertThat(job.actions())
        .noneMatch(
            action -> action instanceof ChildAction.Delete && action.kind() == ChildKind.CLAIM);
  }

  @Test
  void aRuntimesPodGroupGrowsAsItsGroupsStart() {
    JobScenario job =
        torchWithDataset().set("/podGroupPolicy/coscheduling", "{}").nodes(4).submit();
    assertThat(job.manifest(ChildKind.PLUGIN_GROUP, "j").path("spec"))
        .isEqualTo(json("{'minMember': 1, 'minResources': {}, 'scheduleTimeoutSeconds': 60}"));

    job.exit("dataset-initializer-0-0", 0);

    assertThat(job.manifest(ChildKind.PLUGIN_GROUP, "j").at("/spec/minMember").asInt())
        .isEqualTo(4);
    assertThat(job.manifest("node-0-0").path("spec").has("schedulerName")).isFalse();
    assertThat(
            Json.text(
                job.manifest("node-0-0").at("/metadata/labels"), "scheduling.x-k8s.io/pod-group"))
        .isEqualTo("j");
  }

  @Test
  void volcanoGetsTheRuntimesQueueAndTopology() {
    SampleRuntime runtime =
        torch()
            .set("/podGroupPolicy/volcano/networkTopology", "{'mode': 'hard'}")
            .set("/template/metadata/annotations", "{'scheduling.volcano.sh/queue-name': 'big'}");

    JobScenario job = runtime.nodes(2).submit();

    assertThat(job.manifest(ChildKind.VOLCANO_GROUP, "j").path("spec"))
        .isEqualTo(
            json(
                "{'minMember': 2, 'minResources': {}, 'queue': 'big', 'networkTopology': {'mode':"
                    + " 'hard'}}"));
    assertThat(job.pods()).isEmpty();
  }

  @Test
  void volcanoGetsThePriorityClassOfThePodsThatTrain() {
    SampleRuntime runtime =
        SampleRuntime.withPolicy("{'torch': {}}")
            .group("cache", "")
            .pod("priorityClassName", "'low'")
            .group("node", "trainer")
            .pod("priorityClassName", "'high'")
            .set("/podGroupPolicy/volcano", "{}");

    JobScenario job = runtime.nodes(2).submit();

    assertThat(job.manifest(ChildKind.VOLCANO_GROUP, "j").at("/spec/priorityClassName").asString())
        .isEqualTo("high");
  }

  @Test
  void aRuntimesOwnTorchtuneCommandRunsAsWritten() {
    JobScenario job = torch().pod("containers/0/command", "['tune', 'run']").nodes(1).submit();

    assertThat(job.manifest("node-0-0").at("/spec/containers/0/command"))
        .isEqualTo(json("['tune', 'run']"));
  }

  @Test
  void underMpiTheLauncherGetsAHostfileAndDecides() {
    JobScenario job =
        SampleRuntime.mpi("{'runLauncherAsNode': true}")
            .nodes(3)
            .spec("trainer/resourcesPerNode", "{'limits': {'nvidia.com/gpu': 4}}")
            .start();

    assertThat(job.manifest(ChildKind.CONFIG_MAP, "j-mpi-hostfile").at("/data/hostfile").asString())
        .isEqualTo("j-launcher-0-0.j slots=4\nj-node-0-0.j slots=4\nj-node-0-1.j slots=4\n");
    assertThat(job.variables("launcher-0-0")).contains("OMPI_MCA_orte_set_default_slots=4");
    assertThat(job.manifest("node-0-1").at("/spec/containers/0/resources/limits"))
        .isEqualTo(json("{'nvidia.com/gpu': 4}"));
    assertThat(job.manifest("node-0-1").at("/spec/volumes/1/secret/secretName").asString())
        .isEqualTo("j-mpi-ssh-auth");
    assertThat(job.recovery().warnings()).isEmpty();
    assertThat(job.exit("launcher-0-0", 0).pods()).containsExactly("launcher-0-0");
    assertThat(job.state()).isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void whatMpiDoesAgainstExpectationIsWarnedOf() {
    JobScenario job =
        SampleRuntime.mpi("{'runLauncherAsNode': true}")
            .nodes(1)
            .spec("trainer/image", "'own'")
            .submit();

    assertThat(job.pods()).hasSize(2);
    assertThat(job.events()).contains("MpiNodeCount", "MpiLauncherOnly");
  }

  static Stream<Arguments> refusals() {
    return Stream.of(
        Arguments.of(
            torch().set("/mlPolicy", "{'flux': {}}").nodes(1),
            "ClusterTrainingRuntime rt: spec.mlPolicy.flux"),
        Arguments.of(torch().set("/mlPolicy/jax", "{}").nodes(1), "more than one of"),
        Arguments.of(
            torch().set("/mlPolicy/torch/elasticPolicy", "{}").nodes(1), "torch.elasticPolicy"),
        Arguments.of(torch().nodes(1).spec("trainer/command", "['tune', 'run']"), "torchtune"),
        Arguments.of(
            torch().nodes(1).spec("trainer/env", "[{'name': 'PET_NNODES'}]"),
            "spec.trainer.env[0].name"),
        Arguments.of(
            torch().nodes(1).spec("trainer/numProcPerNode", 0), "spec.trainer.numProcPerNode"),
        Arguments.of(
            torch()
                .jobSet("failurePolicy/rules", "[{'onJobFailureReasons': ['OOMKilled']}]")
                .nodes(1),
            "onJobFailureReasons"),
        Arguments.of(
            torch().job("podFailurePolicy/rules", "[{'action': 'FailJob'}]").nodes(1),
            "matches nothing"),
        Arguments.of(
            torch()
                .job(
                    "podFailurePolicy/rules",
                    "[{'action': 'Ignore', 'onPodConditions': [{'type': 'DisruptionTarget',"
                        + " 'status': 'False'}]}]")
                .nodes(1),
            "onPodConditions"),
        Arguments.of(torch().nodes(0), "spec.trainer.numNodes: 0 is too small"),
        Arguments.of(torch().nodes(10_001), "past 10,000 pods"),
        Arguments.of(
            torch().nodes(1).spec("podTemplateOverrides", "[{}]"), "spec.podTemplateOverrides"),
        Arguments.of(
            torch().nodes(1).spec("runtimeRef/name", "'../secrets'"), "spec.runtimeRef.name"),
        Arguments.of(torch().nodes(1).spec("runtimeRef/kind", "'Secret'"), "spec.runtimeRef.kind"),
        Arguments.of(
            torch().nodes(1).spec("initializer/model/storageUri", "'hf://m'"),
            "spec.initializer.model"),
        Arguments.of(
            torch()
                .nodes(1)
                .spec("runtimePatches", List.of(patch("{'containers': [{'name': 'x'}]}"))),
            "the runtime has no \"x\""),
        Arguments.of(
            torch()
                .nodes(1)
                .spec(
                    "runtimePatches",
                    List.of(patch("{'containers': [{'name': 'node', 'env': [{'name': 'A'}]}]}"))),
            "containers[0].env"),
        Arguments.of(
            torch().job("activeDeadlineSeconds", 5).nodes(1),
            "template.spec.activeDeadlineSeconds"),
        Arguments.of(torch().job("backoffLimitPerIndex", 1).nodes(1), "backoffLimitPerIndex"),
        Arguments.of(torch().inGroup("replicas", 2).nodes(1), "replicatedJobs[0].replicas"),
        Arguments.of(torch().dependsOn("later", "Ready").nodes(1), "no earlier group"),
        Arguments.of(torch().group("x", "").job("completions", 5).nodes(1), "completions"),
        Arguments.of(
            torch().pod("containers/0/name", "'x'").nodes(1), "no container is named \"node\""),
        Arguments.of(
            torch().jobSet("failurePolicy/restartStrategy", "'InPlaceRestart'").nodes(1),
            "InPlaceRestart"),
        Arguments.of(
            torch()
                .jobSet("failurePolicy/rules", "[{'onJobFailureMessagePatterns': ['x']}]")
                .nodes(1),
            "onJobFailureMessagePatterns"),
        Arguments.of(
            torch().jobSet("successPolicy/targetReplicatedJobs", "['x']").nodes(1),
            "no group is named \"x\""),
        Arguments.of(
            torch().jobSet("network/enableDNSHostnames", false).nodes(1), "enableDNSHostnames"),
        Arguments.of(
            torch()
                .set(
                    "/template/metadata/annotations",
                    "{'alpha.jobset.sigs.k8s.io/exclusive-topology': 'rack'}")
                .nodes(1),
            "exclusive-topology"),
        Arguments.of(torch().set("/mlPolicy", "{'mpi': {}}").nodes(1), "the groups launcher"),
        Arguments.of(
            torch().jobSet("replicatedJobs", 7).nodes(1),
            "spec.template.spec.replicatedJobs: the value has the wrong type"),
        Arguments.of(trainJob(Json.object()), "the runtime has no pods"));
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void whatCannotBeHonouredFailsTheJobByName(SampleJob sample, String words) {
    JobScenario job = sample.submit();

    assertThat(job.reason()).isEqualTo(ReasonCode.INVALID_SPEC);
    assertThat(job.cause()).contains(words);
    assertThat(job.actions()).isEmpty();
  }

  private static String patch(String podSpec) {
    return "{'manager': 'm', 'trainingRuntimeSpec': {'template': {'spec': {'replicatedJobs':"
        + " [{'name': 'node', 'template': {'spec': {'template': {'spec': "
        + podSpec
        + "}}}}]}}}}";
  }
}
