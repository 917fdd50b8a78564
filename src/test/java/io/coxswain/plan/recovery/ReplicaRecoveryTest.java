package io.coxswain.plan.recovery;

import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.ChildKind;
import io.coxswain.model.observed.PodIncarnation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ReplicaRecoveryTest {

  @Test
  void onlyTheFailedPodIsReplaced() {
    JobScenario scenario = workers(2, "ExitCode").alone().start().exit("worker-1", 137);

    assertThat(scenario.created("worker-0")).isEqualTo(1);
    assertThat(scenario.created("worker-1")).isEqualTo(2);
    assertThat(scenario.conditions()).isEqualTo("Created Running Restarting");
    assertThat(scenario.runAll().conditions()).isEqualTo("Created Running");
    assertThat(scenario.events()).containsExactly("ExitedWithCode", "TFJobRestarting");
  }

  @Test
  void aPermanentFailureEndsAJobThatIsRestarting() {
    JobScenario scenario =
        workers(2, "ExitCode").alone().roles("PS=1").start().exit("worker-1", 137).exit("ps-0", 1);

    assertThat(scenario.conditions()).isEqualTo("Created Running=False Failed");
    assertThat(scenario.status().completionTime()).isNotNull();
  }

  @Test
  void aPermanentFailureOutranksAnEarlierRestart() {
    JobScenario scenario =
        workers(2, "ExitCode")
            .alone()
            .start()
            .unseen(it -> it.exit("worker-1", 137).after("5s").exit("worker-0", 1));

    assertThat(scenario.state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("j-worker-0");
    assertThat(scenario.created("worker-1")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"replica", "gang"})
  void aDynamicJobOutlivesAFailedWorkerUntilItsPodIsDeleted(String recovery) {
    JobScenario scenario =
        workers(2, "Never").spec("enableDynamicWorker", true).setting("recovery", recovery).start();

    scenario.exit("worker-1", 1).after("1h");
    assertThat(scenario.state()).isEqualTo(RUNNING);
    assertThat(scenario.counts("Worker")).isEqualTo("1/0/1");
    assertThat(scenario.cause())
        .contains("j-worker-1 failed, and is replaced only if you delete it");

    scenario.delete("worker-1").gone("worker-1").runAll();
    assertThat(scenario.counts("Worker")).isEqualTo("2/0/0");
    assertThat(scenario.created("worker-0")).isEqualTo(1);
  }

  @Test
  void theDynamicExemptionIsForWorkersUnderNeverOnly() {
    SampleJob exitCode = workers(2, "ExitCode").alone().spec("enableDynamicWorker", true);
    SampleJob withServer =
        workers(2, "Never").alone().roles("PS=1").spec("enableDynamicWorker", true);

    assertThat(exitCode.start().exit("worker-1", 1).state()).isEqualTo(FAILED);
    assertThat(withServer.start().exit("ps-0", 1).state()).isEqualTo(FAILED);
  }

  @Test
  void aToleratedFailureIsFinal() {
    JobScenario scenario =
        workers(2, "Never").spec("enableDynamicWorker", true).start().exit("worker-1", 1);

    scenario.edit(job -> job.spec("enableDynamicWorker", false));
    scenario.kubelet("worker-1", pod -> pod.marked("EvictionByEvictionAPI", null));

    assertThat(scenario.state()).isEqualTo(RUNNING);
    assertThat(scenario.counts("Worker")).isEqualTo("1/0/1");
  }

  @Test
  void aLateDuplicateCreateDoesNotHideTheEndOfThePodBefore() {
    JobScenario scenario = workers(2, "ExitCode").alone().start();
    JsonNode twin = scenario.manifest("worker-1");

    scenario.unseen(
        it -> it.exit("worker-1", 137).gone("worker-1").appear(ChildKind.POD, twin, "job-uid"));

    assertThat(scenario.recovery().retries()).isEqualTo(1);
    assertThat(scenario.pod("worker-1").incarnation()).isEqualTo(new PodIncarnation(0, 1));
  }

  @Test
  void aLateDuplicateOfAPodThatSucceededAndWentIsRemoved() {
    JobScenario scenario = workers(2, "ExitCode").start();
    JsonNode twin = scenario.manifest("worker-1");

    scenario.exit("worker-1", 0).gone("worker-1").appear(ChildKind.POD, twin, "job-uid");

    assertThat(scenario.pods()).containsExactly("worker-0");
  }
}
