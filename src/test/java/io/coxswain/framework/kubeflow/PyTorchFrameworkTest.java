package io.coxswain.framework.kubeflow;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.fixture.SampleJob.json;
import static io.coxswain.model.ChildKind.AUTOSCALER;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class PyTorchFrameworkTest {
  @ParameterizedTest
  @CsvSource({"master-0, 0, '', auto, 3", "worker-1, 2, gpu, gpu, 3", "worker-0, 1, 4, 4, 12"})
  void everyReplicaLearnsTheMasterAndItsRank(
      String pod, int rank, String asked, String processes, int world) {
    JobScenario scenario =
        torch("Master=1 Worker=2").spec("nprocPerNode", "'" + asked + "'").alone().submit();

    assertThat(scenario.variables(pod))
        .containsExactly(
            "PYTHONUNBUFFERED=1",
            "MASTER_PORT=23456",
            "PET_MASTER_PORT=23456",
            "MASTER_ADDR=j-master-0",
            "PET_MASTER_ADDR=j-master-0",
            "WORLD_SIZE=" + world,
            "RANK=" + rank,
            "PET_NODE_RANK=" + rank,
            "PET_NPROC_PER_NODE=" + processes,
            "PET_NNODES=3");
    assertThat(scenario.events().contains("RankCountsPods")).isEqualTo(world > 3);
  }

  @Test
  void withNeitherMasterNorRendezvousWorkersGetNoRankAndAWarning() {
    JobScenario scenario = torch("Worker=2").alone().submit();

    assertThat(scenario.variables("worker-1"))
        .containsExactly("PYTHONUNBUFFERED=1", "PET_NPROC_PER_NODE=auto", "PET_NNODES=2");
    assertThat(scenario.events()).containsExactly("NoRendezvous");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {}                                                                  | 2:2
          {'minReplicas': 1}                                                  | 1:1
          {'maxReplicas': 5}                                                  | 5:5
          {'minReplicas': 1, 'maxReplicas': 5, 'rdzvConf': [], 'metrics': []} | 1:5
          """)
  void anElasticJobMeetsAtWorker0ByDefault(String policy, String nodes) {
    JobScenario scenario = torch("Worker=2").spec("elasticPolicy", policy).alone().submit();

    assertThat(scenario.variables("worker-1"))
        .containsExactly(
            "PYTHONUNBUFFERED=1",
            "PET_NPROC_PER_NODE=auto",
            "PET_RDZV_ENDPOINT=j-worker-0:23456",
            "PET_RDZV_BACKEND=c10d",
            "PET_NNODES=" + nodes);
    assertThat(scenario.names(AUTOSCALER)).isEmpty();
  }

  @Test
  void everyFieldOfTheElasticPolicyReachesTorchrun() {
    JobScenario scenario =
        torch("Worker=1")
            .spec(
                "elasticPolicy",
                """
                {'rdzvBackend': 'ETCD-v2', 'rdzvHost': 'etcd', 'rdzvPort': 2379, 'rdzvId': 'run',
                 'rdzvConf': [{'key': 'a', 'value': '1'}, {'key': 'b', 'value': '2'}],
                 'standalone': true, 'nProcPerNode': 8, 'maxRestarts': 0}
                """)
            .submit();

    assertThat(scenario.variables("worker-0"))
        .containsExactly(
            "PYTHONUNBUFFERED=1",
            "PET_RDZV_ENDPOINT=etcd:2379",
            "PET_RDZV_BACKEND=etcd-v2",
            "PET_NNODES=1:1",
            "PET_MAX_RESTARTS=0",
            "PET_NPROC_PER_NODE=8",
            "PET_RDZV_ID=run",
            "PET_RDZV_CONF=a=1,b=2",
            "PET_STANDALONE=1");
    assertThat(scenario.events()).containsExactly("DeprecatedField");
  }

  @Test
  void variablesGoToEveryRegularContainerAndWorkersWaitForTheMaster() {
    JobScenario scenario =
        torch("Master=1 Worker=1")
            .pod("Worker", "initContainers", "[{'name': 'fetch'}]")
            .pod(
                "Worker",
                "containers",
                "[{'name': 'side', 'image': 'i'}, {'name': 'pytorch', 'image': 'i'}]")
            .submit();
    JsonNode init = scenario.manifest("worker-0").at("/spec/initContainers");

    assertThat(scenario.variables("worker-0")).contains("RANK=1");
    assertThat(init.findValuesAsString("name")).containsExactly("fetch", "init-pytorch");
    assertThat(init.at("/1/image").asString()).isEqualTo("alpine");
    assertThat(init.at("/1/command/2").asString())
        .contains("j-master-0", "100")
        .doesNotContain("{{");
    assertThat(scenario.manifest("master-0").path("spec").has("initContainers")).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"PS,Worker | false", "Worker,Master | false", "Master,Worker | true"})
  void workersThatStartFirstDoNotWaitForTheMaster(String order, boolean waits) {
    JobScenario scenario = torch("Master=1 Worker=1").byDefault("start-order", order).start();

    assertThat(scenario.manifest("worker-0").path("spec").has("initContainers")).isEqualTo(waits);
  }

  @Test
  void theAdministratorMayReplaceTheInitContainer() {
    String template = "[{\"name\": \"{{.MasterAddr}} {{.InitContainerImage}} {{.MaxTries}}\"}]";

    assertThat(new PyTorchFramework.InitContainer("image", 3, template).containersFor("master"))
        .isEqualTo(json("[{'name': 'master image 3'}]"));
  }

  private static SampleJob torch(String roles) {
    return job("PyTorchJob").roles(roles);
  }
}
