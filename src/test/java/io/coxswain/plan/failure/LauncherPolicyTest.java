package io.coxswain.plan.failure;

import static io.coxswain.fixture.SampleJob.mpiJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.ChildKind;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.plan.resources.ChildAction;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class LauncherPolicyTest {
  private static SampleJob elastic() {
    return mpiJob(2)
        .pod(
            "Launcher",
            "containers/0/args",
            "['--host-discovery-script', '/etc/mpi/discover_hosts.sh']");
  }

  static Stream<SampleJob> everyRecovery() {
    return Stream.of(mpiJob(2), mpiJob(2).alone(), elastic());
  }

  @ParameterizedTest
  @MethodSource("everyRecovery")
  void theLaunchersFailureAfterALossIsFreeAndTheWorkerIsNamed(SampleJob sample) {
    JobScenario job =
        sample
            .runPolicy("backoffLimit", 0)
            .start()
            .evict("worker-1")
            .after("1s")
            .exit("launcher-0", 1)
            .gone("worker-1");

    assertThat(job.state()).isEqualTo(JobState.RESTARTING);
    assertThat(job.reason()).isEqualTo(ReasonCode.EVICTED);
    assertThat(job.cause()).startsWith("Pod j-worker-1 ");
    assertThat(job.recovery().history()).singleElement().matches(restart -> !restart.charged());
    assertThat(List.of(job.created("launcher-0"), job.created("worker-1"))).containsOnly(2L);
    assertThat(job.runAll().exit("launcher-0", 0).state()).isEqualTo(JobState.SUCCEEDED);
  }

  @ParameterizedTest
  @MethodSource("everyRecovery")
  void aWorkerThatFailsPaysOnceEvenIfItsLauncherIsReportedFirst(SampleJob sample) {
    JobScenario job =
        sample.start().unseen(it -> it.exit("launcher-0", 1).after("1s").exit("worker-0", 137));

    assertThat(job.recovery().retries()).isOne();
    assertThat(job.recovery().history())
        .singleElement()
        .matches(restart -> restart.pod().equals("j-worker-0"));
    assertThat(job.created("launcher-0")).isEqualTo(2);
  }

  @ParameterizedTest
  @MethodSource("everyRecovery")
  void theNextLauncherPaysForItsOwnFailure(SampleJob sample) {
    JobScenario job =
        sample
            .start()
            .evict("worker-1")
            .gone("worker-1")
            .after("1s")
            .exit("launcher-0", 1)
            .after("10s")
            .runAll();

    assertThat(job.exit("launcher-0", 1).recovery().retries()).isOne();
  }

  @Test
  void aWorkerIsReplacedAloneOnceItsLauncherHasHadTimeToExit() {
    JobScenario job = mpiJob(2).start().evict("worker-1").gone("worker-1");
    assertThat(job.cause()).endsWith("Waiting to see whether the launcher exits");

    job.after("5s").run("worker-1");

    assertThat(job.pods()).map(job::created).containsExactly(1L, 1L, 2L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"replace", "fail"})
  void aLauncherThatIsSlowToSaveAndExitHasNotFinishedEither(String onDisruption) {
    JobScenario job =
        mpiJob(2)
            .setting("on-disruption", onDisruption)
            .start()
            .evict("worker-1")
            .gone("worker-1")
            .after("5s")
            .run("worker-1")
            .after("1m")
            .exit("launcher-0", 0);
    assertThat(job.state()).isEqualTo(JobState.RESTARTING);
    assertThat(job.created("launcher-0")).isEqualTo(2);
  }

  @Test
  void anElasticLaunchersSuccessCountsOnceItHasHadItsWorkerBack() {
    assertThat(elastic().start().unseen(job -> job.evict("worker-1").exit("launcher-0", 0)).state())
        .isEqualTo(JobState.RESTARTING);
    assertThat(
            elastic()
                .start()
                .evict("worker-1")
                .gone("worker-1")
                .run("worker-1")
                .exit("launcher-0", 0)
                .state())
        .isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void aLostWorkerStillExplainsItsLauncherOnceItIsScaledAway() {
    JobScenario job =
        mpiJob(2)
            .start()
            .evict("worker-1")
            .gone("worker-1")
            .edit(it -> it.role("Worker", "replicas", 1));
    assertThat(job.after("2m").created("launcher-0")).isEqualTo(2);
  }

  @Test
  void aWorkerThatRanAndWentUnseenRestartsALauncherThatWouldHang() {
    JobScenario recorded = mpiJob(2).submit();
    JobScenario unrecorded = new JobScenario(mpiJob(2));
    unrecorded.pass();
    for (JobScenario job : List.of(recorded, unrecorded)) {
      job.unseen(it -> it.runAll().vanish(ChildKind.POD, "j-worker-1")).after("10s");
      assertThat(job.created("launcher-0")).isEqualTo(2);
      assertThat(job.recovery().retries()).isZero();
    }
  }

  @Test
  void aLauncherThatRestartsAloneWaitsForTheWorkerThatItsLogBlames() {
    JobScenario job =
        mpiJob(2)
            .alone()
            .start()
            .logError("launcher-0", ReasonCode.PEER_LOST, "lost a peer")
            .exit("launcher-0", 1)
            .after("2s")
            .exit("worker-0", 137);
    assertThat(job.recovery().retries()).isOne();
    assertThat(job.created("launcher-0")).isEqualTo(2);
  }

  @Test
  void aWorkersLogIsReadThoughAnotherWorkerIsDisruptedWithIt() {
    JobScenario job =
        mpiJob(2)
            .role("Worker", "restartPolicy", "'ExitCode'")
            .setting("retry-on-log", "busy")
            .start()
            .logText("worker-1", "storage is busy")
            .unseen(it -> it.evict("worker-0").exit("worker-1", 1));
    assertThat(job.state()).isEqualTo(JobState.RESTARTING);
  }

  @Test
  void aNewLauncherGetsBackAWorkerThatHasExitedWith0() {
    JobScenario job = mpiJob(2).alone().start().exit("worker-0", 0).exit("launcher-0", 1);
    assertThat(job.pods()).map(job::created).containsExactly(2L, 2L, 2L);
    assertThat(job.recovery().retries()).isOne();
  }

  @Test
  void workersAreNotStalledWhileTheirLauncherHasYetToStart() {
    JobScenario job =
        mpiJob(2)
            .setting("stall-timeout", "5m")
            .submit()
            .run("worker-0")
            .run("worker-1")
            .after("1h");
    assertThat(job.recovery().history()).isEmpty();
    assertThat(job.run("launcher-0").after("6m").reason()).isEqualTo(ReasonCode.STALLED);
  }

  @Test
  void aHostListThatALateWriteHasUndoneIsUpdatedAsIfForTheFirstTime() {
    JobScenario job = mpiJob(2).alone().submit().run("worker-0");
    JsonNode outdated = job.manifest(ChildKind.CONFIG_MAP, "j-config");
    job.evict("worker-0").run("worker-1").overwrite(ChildKind.CONFIG_MAP, outdated);
    assertThat(job.actions())
        .filteredOn(ChildAction.Update.class::isInstance)
        .hasSize(4)
        .doesNotHaveDuplicates();
  }

  @Test
  void aLauncherThatNeitherExitsNorIsElasticIsRestartedForFree() {
    JobScenario job =
        mpiJob(2)
            .runPolicy("backoffLimit", 0)
            .start()
            .evict("worker-1")
            .gone("worker-1")
            .after("5s")
            .run("worker-1");
    assertThat(job.after("114s").created("launcher-0")).isOne();

    assertThat(job.after("1s").created("launcher-0")).isEqualTo(2);
    assertThat(job.state()).isEqualTo(JobState.RESTARTING);
  }

  @Test
  void anElasticLauncherLivesOnAndALaterFailureIsItsOwn() {
    JobScenario job =
        elastic().start().evict("worker-1").gone("worker-1").run("worker-1").after("1h");
    assertThat(job.pods()).map(job::created).containsExactly(1L, 1L, 2L);

    assertThat(job.exit("launcher-0", 1).recovery().retries()).isOne();
  }

  @Test
  void aLostNodeRestartsEverythingSinceNothingTellsTheLauncher() {
    JobScenario job = mpiJob(2).start().spareNodes(5).nodeDeleted("worker-1").after("2m");

    assertThat(job.pods()).map(job::created).containsOnly(2L);
    assertThat(job.reason()).isEqualTo(ReasonCode.NODE_LOST);
  }

  @Test
  void aLauncherThatSavesAndExitsAfterAPreemptionHasNotFinished() {
    JobScenario job =
        mpiJob(2).start().evict("worker-1").after("10s").exit("launcher-0", 0).gone("worker-1");

    assertThat(job.state()).isEqualTo(JobState.RESTARTING);
    assertThat(job.created("launcher-0")).isEqualTo(2);
  }

  @Test
  void aLauncherMayStopItsWorkersAsItFinishes() {
    assertThat(mpiJob(2).start().exit("worker-0", 143).exit("launcher-0", 0).state())
        .isEqualTo(JobState.SUCCEEDED);
    assertThat(
            mpiJob(2)
                .start()
                .unseen(job -> job.exit("worker-0", 143).exit("launcher-0", 0))
                .state())
        .isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void aWorkerThatExitsBeforeTheLauncherStartsHasFailed() {
    JobScenario job = mpiJob(1).submit().exit("worker-0", 0);

    assertThat(job.reason()).isEqualTo(ReasonCode.SERVER_EXITED);
    assertThat(job.recovery().retries()).isOne();
  }

  @Test
  void idleWorkersDoNotDelayAFailureUnlessTheLogBlamesAPeer() {
    JobScenario own = mpiJob(2).runPolicy("backoffLimit", 0).start().exit("launcher-0", 1);
    assertThat(own.reason()).isEqualTo(ReasonCode.BACKOFF_LIMIT_EXCEEDED);
    assertThat(own.stoppedPods()).containsExactly("worker-0", "worker-1");

    JobScenario victim =
        mpiJob(2)
            .runPolicy("backoffLimit", 0)
            .start()
            .logError("launcher-0", ReasonCode.PEER_LOST, "lost a peer")
            .exit("launcher-0", 1)
            .after("50s");
    assertThat(victim.reason()).isEqualTo(ReasonCode.FAILURE_HELD);
    assertThat(victim.spareNodes(5).nodeDown("worker-1").state()).isEqualTo(JobState.RESTARTING);
  }

  @Test
  void workersThatKeepFailingUseUpTheRestartsWithoutProgress() {
    JobScenario job =
        mpiJob(2)
            .runPolicy("backoffLimit", 100)
            .setting("max-restarts-without-progress", "2")
            .start();
    for (int failure = 0; failure < 2; failure++) {
      job.exit("worker-0", 137).exit("launcher-0", 1).after("10s").runAll();
    }

    assertThat(job.exit("worker-0", 137).reason()).isEqualTo(ReasonCode.REPEATED_FAILURES);
  }

  @Test
  void successFreesTheWorkersAtOnceAndNoPolicyTakesTheLaunchersLog() {
    assertThat(mpiJob(2).start().exit("launcher-0", 0).stoppedPods())
        .containsExactly("worker-0", "worker-1");
    assertThat(mpiJob(2).runPolicy("cleanPodPolicy", "'All'").start().exit("launcher-0", 0).pods())
        .containsExactly("launcher-0");
  }
}
