package io.coxswain.framework;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.fixture.SampleJob.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.SpecWarning;
import io.coxswain.text.Json;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that what the operator adds to a pod respects what the user and the cluster have set. */
class PodAdditionsTest {
  @ParameterizedTest
  @CsvSource({"PyTorchJob, pytorch", "JAXJob, jax", "PaddleJob, paddle", "XGBoostJob, xgboost"})
  void theUsersChoiceOfBufferingIsKept(String kind, String container) {
    String role = kind.equals("JAXJob") ? "Worker" : "Master";
    JobScenario scenario =
        withVariable(job(kind).roles(role + "=1"), role, container, "PYTHONUNBUFFERED").submit();

    assertThat(scenario.variables(scenario.pods().get(0)))
        .filteredOn(each -> each.startsWith("PYTHONUNBUFFERED"))
        .containsExactly("PYTHONUNBUFFERED=0");
    assertThat(scenario.recovery().warnings()).isEmpty();
  }

  @Test
  void theNumberOfProcessesIsTheUsersUnlessTheSpecGivesOne() {
    SampleJob job =
        withVariable(
            job("PyTorchJob").roles("Master=1"), "Master", "pytorch", "PET_NPROC_PER_NODE");
    assertThat(job.read().spec().warnings()).isEmpty();

    assertThat(job.spec("nprocPerNode", "'gpu'").read().spec().warnings())
        .map(SpecWarning::reason)
        .containsExactly("VariableOverridden");
  }

  @Test
  void aVariableThatMustBeOverriddenIsWarnedOfUnlessTheValueIsTheSame() {
    SampleJob job = job("PyTorchJob").roles("Master=1 Worker=1");
    withVariable(withVariable(job, "Master", "pytorch", "RANK"), "Worker", "pytorch", "RANK");

    assertThat(job.submit().recovery().warnings())
        .singleElement()
        .asString()
        .contains("Worker sets RANK");
  }

  @ParameterizedTest
  @CsvSource({"true, '', ClusterFirstWithHostNet", "true, Default, Default", "false, '', ''"})
  void aPodOnTheHostNetworkCanResolveItsPeers(boolean hostNetwork, String own, String policy) {
    SampleJob job =
        job("JAXJob")
            .roles("Worker=1")
            .pod("Worker", "hostNetwork", hostNetwork)
            .pod("Worker", "dnsPolicy", "'" + own + "'");

    assertThat(job.submit().manifest("worker-0").at("/spec/dnsPolicy").asString())
        .isEqualTo(policy);
  }

  @Test
  void underASharedServiceWorker0IsToldToHostTheRendezvous() {
    Function<String, JobScenario> elastic =
        policy ->
            job("PyTorchJob")
                .roles("Worker=2")
                .setting("service", "shared")
                .spec("elasticPolicy", policy)
                .submit();
    JobScenario scenario = elastic.apply("{'rdzvConf': [{'key': 'timeout', 'value': '9'}]}");

    assertThat(scenario.variables("worker-0")).contains("PET_RDZV_CONF=timeout=9,is_host=1");
    assertThat(scenario.variables("worker-1")).contains("PET_RDZV_CONF=timeout=9");
    assertThat(elastic.apply("{'rdzvHost': 'elsewhere'}").variables("worker-0"))
        .noneMatch(each -> each.contains("is_host"));
  }

  @Test
  void theInitContainerDropsRootOnlyWhereTheUsersContainersDo() {
    SampleJob job = job("PyTorchJob").roles("Master=1 Worker=1");
    assertThat(
            job.submit().manifest("worker-0").at("/spec/initContainers/0").has("securityContext"))
        .isFalse();

    SampleJob nonRoot =
        job("PyTorchJob")
            .roles("Master=1 Worker=1")
            .pod("Worker", "securityContext", "{'runAsNonRoot': true}");
    assertThat(
            Json.parse(
                Json.write(
                    nonRoot
                        .submit()
                        .manifest("worker-0")
                        .at("/spec/initContainers/0/securityContext"))))
        .isEqualTo(
            json(
                "{'runAsNonRoot': true, 'runAsUser': 65534, 'allowPrivilegeEscalation': false,"
                    + " 'capabilities': {'drop': ['ALL']}}"));
  }

  private static SampleJob withVariable(SampleJob job, String role, String container, String name) {
    return job.pod(
        role,
        "containers",
        "[{'name': '%s', 'image': 'i', 'env': [{'name': '%s', 'value': '0'}]}]"
            .formatted(container, name));
  }
}
