package io.coxswain.plan.failure;

import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.ChildKind.POD;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.RESTARTING;
import static io.coxswain.model.status.JobState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.PodStateBuilder;
import io.coxswain.model.status.JobState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DisruptionDetectorTest {
  private final JobScenario scenario =
      workers(1, "Never").runPolicy("backoffLimit", 0).start().after("1m");

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 137, 143})
  void anEvictedPodIsReplacedForFreeHoweverItExits(int code) {
    scenario.unseen(it -> it.evict("worker-0").after("2s").exit("worker-0", code).gone("worker-0"));

    assertReplacedForFree("EvictionByEvictionAPI");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 143})
  void aPodThatSomebodyDeletesIsReplacedOnceItIsGone(int code) {
    scenario.delete("worker-0").exit("worker-0", code);
    assertThat(scenario.created("worker-0")).isEqualTo(1);
    assertThat(scenario.cause()).contains("Waiting for the old Pod j-worker-0");

    scenario.gone("worker-0");
    assertReplacedForFree("was deleted before it ended");
  }

  @Test
  void aPodDeletedWhileNobodyWatchedIsJudgedByTheTimes() {
    scenario.unseen(it -> it.deleteUnwatched("worker-0", true).after("3s").exit("worker-0", 0));

    scenario.gone("worker-0");

    assertReplacedForFree("was deleted before it ended");
  }

  @Test
  void aPodThatVanishesIsReplaced() {
    scenario.vanish(POD, "j-worker-0");

    assertReplacedForFree("vanished");
  }

  @Test
  void aPodThatIsForceDeletedIsReplaced() {
    scenario.gone("worker-0");

    assertReplacedForFree("vanished");
  }

  @ParameterizedTest
  @CsvSource({"0, SUCCEEDED", "1, FAILED"})
  void evictingAPodThatHasEndedChangesNothing(int code, JobState outcome) {
    scenario.unseen(it -> it.exit("worker-0", code).after("1s").evict("worker-0").gone("worker-0"));

    assertThat(scenario.state()).isEqualTo(outcome);
  }

  @Test
  void deletingAPodInTheSecondThatItEndedChangesNothing() {
    scenario.unseen(it -> it.exit("worker-0", 0).deleteUnwatched("worker-0", false));

    assertThat(scenario.state()).isEqualTo(SUCCEEDED);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 143})
  void aKubeletMarksAPodOnlyAfterItHasStoppedIt(int code) {
    scenario.kubelet("worker-0", pod -> pod.mainEnds(code)).after("2s");
    scenario.kubelet(
        "worker-0",
        pod ->
            pod.failedFor("Terminated", "imminent node shutdown").marked("TerminationByKubelet"));

    assertReplacedForFree("TerminationByKubelet");
  }

  @Test
  void aKubeletsMarkLongAfterAFailureDoesNotExcuseIt() {
    scenario.unseen(
        it ->
            it.kubelet("worker-0", pod -> pod.sidecar("proxy").mainEnds(1))
                .after("2m")
                .kubelet("worker-0", PodStateBuilder::evictedForPressure));

    assertThat(scenario.state()).isEqualTo(FAILED);
  }

  private void assertReplacedForFree(String cause) {
    assertThat(scenario.state()).isEqualTo(RESTARTING);
    assertThat(scenario.cause()).contains(cause);
    assertThat(scenario.created("worker-0")).isEqualTo(2);
    assertThat(scenario.recovery().restarts()).isEqualTo(1);
    assertThat(scenario.recovery().retries()).isZero();
  }

  @Test
  void aKubeletsMarkCountsHoweverLongASidecarTookToStop() {
    JobScenario scenario = workers(1, "Never").start();

    // A kubelet that stops a pod reports nothing until all its containers have ended.
    scenario.unseen(
        it ->
            it.kubelet("worker-0", pod -> pod.sidecar("proxy").mainEnds(0))
                .after("5m")
                .kubelet("worker-0", pod -> pod.sidecarEnds("proxy", 137).evictedForPressure()));

    assertThat(scenario.state()).isEqualTo(JobState.RESTARTING);
    assertThat(scenario.recovery().retries()).isZero();
  }
}
