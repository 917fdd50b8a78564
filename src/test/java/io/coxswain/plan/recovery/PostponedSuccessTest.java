package io.coxswain.plan.recovery;

import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.ChildKind.POD;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.RecoveryStatus.Restart;
import org.junit.jupiter.api.Test;

class PostponedSuccessTest {

  @Test
  void aGangWhoseLossNoOperatorSawRestartsOnceItIsFixed() {
    JobScenario scenario = workers(2, "Never").submit();

    scenario.unseen(
        it ->
            it.edit(job -> spoil(job.set("/status", "{}")))
                .vanish(POD, "j-worker-1")
                .exit("worker-0", 0));

    assertRestartsOnceFixed(scenario, ReasonCode.POD_VANISHED);
  }

  @Test
  void aGangWithAMemberOnAnUnreadyNodeRestartsOnceItIsFixed() {
    JobScenario scenario =
        workers(1, "Never").role("PS", 1, "Never").start().edit(PostponedSuccessTest::spoil);

    scenario.nodeDown("ps-0").exit("worker-0", 0);

    assertRestartsOnceFixed(scenario, ReasonCode.NODE_LOST);
  }

  @Test
  void aDynamicJobThatWasDisruptedBeforeTheBadEditRestartsOnceItIsFixed() {
    JobScenario scenario = dynamicJob().evict("worker-1").edit(PostponedSuccessTest::spoil);

    scenario.exit("worker-0", 0);

    assertRestartsOnceFixed(scenario, ReasonCode.EXITED_AFTER_DISRUPTION);
  }

  @Test
  void aDynamicJobThatWasDisruptedAfterTheBadEditRestartsOnceItIsFixed() {
    JobScenario scenario = dynamicJob().edit(PostponedSuccessTest::spoil).evict("worker-1");

    scenario.exit("worker-0", 0);

    assertRestartsOnceFixed(scenario, ReasonCode.EXITED_AFTER_DISRUPTION);
  }

  private static JobScenario dynamicJob() {
    return workers(2, "Never").spec("enableDynamicWorker", true).start();
  }

  private static void spoil(SampleJob job) {
    job.setting("stall-timeout", "soon");
  }

  private static void assertRestartsOnceFixed(JobScenario scenario, ReasonCode cause) {
    assertThat(scenario.after("10s").reason()).isEqualTo(ReasonCode.INVALID_SPEC);
    assertThat(scenario.state().isFinal()).isFalse();

    scenario.edit(job -> job.setting("stall-timeout", "never"));

    assertThat(scenario.recovery().attempt().number()).isEqualTo(1);
    assertThat(scenario.recovery().history()).map(Restart::reason).last().isEqualTo(cause);
  }
}
