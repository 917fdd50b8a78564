package io.coxswain.framework.kubeflow;

import static io.coxswain.fixture.SampleJob.tfJob;
import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TensorFlowFrameworkTest {

  @Test
  void theConfigListsEveryRoleInKubeflowsOrder() {
    JobScenario scenario =
        tfJob()
            .roles("worker=2 PS=1 Master=1 Evaluator=1")
            .pod(
                "PS",
                "containers",
                "[{'name': 'tensorflow', 'image': 'i', 'ports': [{'name': 'tfjob-port',"
                    + " 'containerPort': 9}]}]")
            .submit();

    assertThat(config(scenario, "worker-1"))
        .isEqualTo(
            "{'cluster':{'evaluator':['j-evaluator-0.ml.svc:2222'],'master':['j-master-0.ml.svc:2222'],'ps':['j-ps-0.ml.svc:9'],"
                + "'worker':['j-worker-0.ml.svc:2222','j-worker-1.ml.svc:2222']},'task':{'type':'worker','index':1},'environment':'cloud'}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          per-replica | cluster.local | j-worker-0.ml.svc.cluster.local:2222
          shared      | ``            | j-worker-0.j.ml.svc:2222
          shared      | corp          | j-worker-0.j.ml.svc.corp:2222
          """)
  void addressesFollowTheServiceAndTheClusterDomain(String service, String domain, String address) {
    JobScenario scenario =
        workers(2, "Never").setting("service", service).clusterDomain(domain).submit();

    assertThat(config(scenario, "worker-1")).contains("['" + address + "',");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Worker=2         | worker-1 | {'worker':{'1':'j-worker-1.ml.svc:2222'},'ps':null}
          PS=1 Worker=2    | worker-1 | {'worker':{'1':'j-worker-1.ml.svc:2222'},'ps':['j-ps-0.ml.svc:2222']}
          PS=2 Worker=1    | ps-1     | {'worker':{},'ps':['j-ps-0.ml.svc:2222','j-ps-1.ml.svc:2222']}
          Chief=1 Worker=1 | chief-0  | {'worker':{},'ps':[],'chief':['j-chief-0.ml.svc:2222']}
          """)
  void inASparseConfigEveryTaskFindsItselfAtItsIndex(String roles, String pod, String cluster) {
    JobScenario scenario = tfJob().roles(roles).spec("enableDynamicWorker", true).submit();

    assertThat(config(scenario, pod))
        .isEqualTo(
            "{'cluster':" + cluster + ",'task':{'type':'" + pod.replace("-", "','index':") + "}}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Worker=1", "PS=0 Worker=1", "Board=1 Worker=1"})
  void aLoneReplicaGetsNoConfig(String roles) {
    assertThat(tfJob().roles(roles).submit().variables("worker-0")).isEmpty();
  }

  @Test
  void onlyTheMainContainerGetsTheConfig() {
    JobScenario scenario =
        workers(2, "Never")
            .pod(
                "Worker",
                "containers",
                "[{'name': 'side', 'image': 'i'}, {'name': 'tensorflow', 'image': 'i'}]")
            .submit();

    assertThat(scenario.variables("worker-0")).containsExactly("COXSWAIN_ATTEMPT=0");
    assertThat(scenario.manifest("worker-0").at("/spec/containers/1/env/0/name").asString())
        .isEqualTo("TF_CONFIG");
  }

  @Test
  void anUnknownRoleGetsPodsAndOneWarning() {
    JobScenario scenario = tfJob().roles("Chief=1 Wroker=1").start();

    assertThat(scenario.pods()).containsExactly("chief-0", "wroker-0");
    assertThat(scenario.events()).containsExactly("UnknownRole");
    assertThat(scenario.recovery().warnings())
        .singleElement()
        .asString()
        .contains("did you mean Worker?");
  }

  private static String config(JobScenario scenario, String pod) {
    return scenario.variables(pod).get(0).replace("TF_CONFIG=", "").replace('"', '\'');
  }
}
