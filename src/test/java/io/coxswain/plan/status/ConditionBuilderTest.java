package io.coxswain.plan.status;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.fixture.SampleJob.tfJob;
import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConditionBuilderTest {

  @Test
  void aNormalRunHasKubeflowsConditionsTimesAndCounts() {
    JobScenario scenario = tfJob().roles("ps=1 WORKER=2").submit();
    assertThat(scenario.run("ps-0").conditions()).isEqualTo("Created");

    scenario.after("10s").run("worker-0").after("10s").run("worker-1");
    assertThat(scenario.counts("Worker")).isEqualTo("2/0/0");
    scenario.after("10s").exit("worker-0", 0);

    assertThat(scenario.status().conditions())
        .extracting(
            each ->
                each.reason()
                    + " "
                    + each.status()
                    + " "
                    + Duration.between(JobScenario.START, each.lastTransitionTime()).toSeconds())
        .containsExactly("TFJobCreated True 0", "TFJobRunning False 10", "TFJobSucceeded True 30");
    assertThat(scenario.status().startTime()).isEqualTo(JobScenario.START);
    assertThat(scenario.status().completionTime()).isEqualTo(JobScenario.START.plusSeconds(30));
    assertThat(List.of(scenario.counts("PS"), scenario.counts("Worker")))
        .containsExactly("0/0/0", "0/1/0");
    assertThat(scenario.events()).containsExactly("ExitedWithCode", "TFJobSucceeded");
  }

  @Test
  void afterAFailureTheCountsFreeze() {
    JobScenario scenario =
        job("JAXJob")
            .role("Worker", 2, "ExitCode")
            .alone()
            .runPolicy("cleanPodPolicy", "'All'")
            .start()
            .exit("worker-1", 1);

    assertThat(scenario.pods()).isEmpty();
    assertThat(scenario.counts("Worker")).isEqualTo("1/0/1");
    assertThat(scenario.conditions()).isEqualTo("Created Running=False Failed");
    assertThat(scenario.status().completionTime()).isEqualTo(JobScenario.START);
  }

  @Test
  void aKindThatScalesGivesItsSelector() {
    assertThat(
            job("JAXJob")
                .roles("Worker=1")
                .submit()
                .status()
                .replicaStatuses()
                .get("Worker")
                .selector())
        .isEqualTo(
            "training.kubeflow.org/job-name=j,training.kubeflow.org/operator-name=jaxjob-controller,training.kubeflow.org/replica-type=worker");
    assertThat(workers(1, "Never").submit().status().replicaStatuses().get("Worker").selector())
        .isEmpty();
  }
}
