package io.coxswain.plan.recovery;

import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.model.observed.PodState.Phase;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FutileRestartPolicyTest {
  @ParameterizedTest
  @ValueSource(strings = {"auto", "replica"})
  void theSeventhQuickFailureInARowFailsAJobWithNoLimit(String recovery) {
    JobScenario scenario = workers(2, "ExitCode").setting("recovery", recovery).start();

    assertThat(crash(scenario, 6).state()).isEqualTo(RUNNING);
    assertThat(crash(scenario, 1).state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("exit code 137", "7 failures in a row", "backoffLimit");
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "replica"})
  void aRunOfTenMinutesResetsTheCountAndADisruptionLeavesIt(String recovery) {
    JobScenario scenario = workers(2, "ExitCode").setting("recovery", recovery).start();

    crash(crash(scenario, 6).after("10m"), 7);
    scenario.evict("worker-1").gone("worker-1").after("5m").runAll();

    assertThat(scenario.state()).isEqualTo(RUNNING);
    assertThat(crash(scenario, 1).state()).isEqualTo(FAILED);
  }

  @Test
  void stallsAfterLongRunsResetTheCountOfEveryReplica() {
    JobScenario scenario = workers(3, "Never").alone().setting("stall-timeout", "10m").start();

    for (int stall = 0; stall < 3; stall++) {
      scenario.after("10m").runAll();
    }

    assertThat(scenario.recovery().retries()).isEqualTo(3);
    assertThat(scenario.recovery().attempt().replaced().values())
        .hasSize(3)
        .allMatch(replica -> replica.quickFailures() == 0);
  }

  @Test
  void aBackoffLimitTakesItsPlace() {
    assertThat(crash(workers(2, "ExitCode").runPolicy("backoffLimit", 20).start(), 20).state())
        .isEqualTo(RUNNING);
  }

  @Test
  void manyReplicasThatRestartAloneMayEachFailOnce() {
    JobScenario scenario = workers(20, "ExitCode").alone().start();

    scenario.pods().forEach(pod -> scenario.exit(pod, 137).runAll());

    assertThat(scenario.state()).isEqualTo(RUNNING);
  }

  @Test
  void aFailureWhileAPeerHasNotStartedIsNotCounted() {
    JobScenario scenario = workers(2, "ExitCode").submit();

    for (int failure = 0; failure < 10; failure++) {
      scenario.run("worker-1").exit("worker-1", 137).after("5m");
    }

    assertThat(scenario.created("worker-1")).isEqualTo(11);
  }

  @ParameterizedTest
  @CsvSource({"true, 7", "false, 17"})
  void aGangThatFailsBeforeItsPeersCanStartEndsToo(boolean peerInitializes, int attempts) {
    JobScenario scenario = workers(2, "OnFailure").submit();

    for (int attempt = 0; attempt < 30 && scenario.state() != FAILED; attempt++) {
      scenario.kubelet(
          "worker-1",
          pod -> peerInitializes ? pod.initRuns("fetch") : pod.waiting("ContainerCreating", ""));
      scenario.exit("worker-0", 2).after("5m");
    }

    assertThat(scenario.state()).isEqualTo(FAILED);
    assertThat(scenario.created("worker-0")).isEqualTo(attempts);
  }

  @Test
  void aSurvivorThatCrashesWhileItsPreemptedPeerIsAwayIsNotBlamed() {
    List<Consumer<JobScenario>> losses =
        List.of(
            it ->
                it.evict("worker-1")
                    .gone("worker-1")
                    .kubelet("worker-1", pod -> pod.unschedulable("no GPU")),
            it ->
                it.evict("worker-1")
                    .gone("worker-1")
                    .kubelet("worker-1", pod -> pod.waiting("ContainerCreating", "")),
            it -> it.nodeDown("worker-1"));

    for (Consumer<JobScenario> loss : losses) {
      JobScenario scenario = workers(2, "OnFailure").alone().start().after("3h");
      loss.accept(scenario);

      assertThat(restartInPlace(scenario, 1, 20, "1m").state()).isNotEqualTo(FAILED);
    }
  }

  @Test
  void initContainersThatAllFailAreNotWaitingForEachOther() {
    JobScenario scenario = workers(2, "OnFailure").submit();

    for (int round = 0; round < 9 && scenario.state() != FAILED; round++) {
      scenario.unseen(
          it ->
              it.pods()
                  .forEach(
                      pod ->
                          it.kubelet(
                              pod, shape -> shape.initEnds("fetch", 1).phase(Phase.FAILED))));
      scenario.after("5m");
    }

    assertThat(scenario.state()).isEqualTo(FAILED);
  }

  @Test
  void theKubeletsRestartsCountTogetherWithReplacements() {
    JobScenario scenario = workers(1, "OnFailure").start().exit("worker-0", 1).runAll();

    assertThat(restartInPlace(scenario, 1, 5, "4m").state()).isEqualTo(RUNNING);
    assertThat(restartInPlace(scenario, 6, 6, "4m").state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("exit code 137", "7 failures in a row");
  }

  @Test
  void restartsInPlaceThatAreFarApartNeverAddUp() {
    assertThat(restartInPlace(workers(1, "OnFailure").start(), 1, 20, "10m").state())
        .isEqualTo(RUNNING);
  }

  @Test
  void restartsThatNobodySawAreCountedOnlyIfThePodIsTooYoungForALongRun() {
    JobScenario young = workers(1, "OnFailure").start();
    JobScenario old = workers(1, "OnFailure").start();

    young.unseen(it -> restartInPlace(it, 1, 7, "1m"));
    old.after("7d").unseen(it -> restartInPlace(it, 1, 20, "1m"));

    assertThat(young.state()).isEqualTo(FAILED);
    assertThat(old.state()).isEqualTo(RUNNING);
  }

  @Test
  void aJobThatAlwaysStallsAtOnceEndsToo() {
    JobScenario scenario = workers(2, "Never").setting("stall-timeout", "1m").start();

    for (int stall = 0; stall < 7; stall++) {
      scenario.after("5m").runAll();
    }

    assertThat(scenario.state()).isEqualTo(FAILED);
    assertThat(scenario.stoppedPods()).hasSize(2);
  }

  private static JobScenario crash(JobScenario scenario, int times) {
    for (int failure = 0; failure < times; failure++) {
      scenario.exit("worker-1", 137).after("5m").runAll();
    }
    return scenario;
  }

  private static JobScenario restartInPlace(JobScenario scenario, int first, int last, String gap) {
    IntStream.rangeClosed(first, last)
        .forEach(
            count -> scenario.after(gap).kubelet("worker-0", pod -> pod.restartedInPlace(count)));
    return scenario;
  }
}
