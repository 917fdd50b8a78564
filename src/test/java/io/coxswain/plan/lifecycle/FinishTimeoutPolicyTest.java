package io.coxswain.plan.lifecycle;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.fixture.SampleJob.tfJob;
import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.ChildKind.POD;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.RESTARTING;
import static io.coxswain.model.status.JobState.RUNNING;
import static io.coxswain.model.status.JobState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.model.status.JobState;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What lies between the success of the deciding replicas and that of the job. */
class FinishTimeoutPolicyTest {
  @Test
  void aJobWaitsForItsOtherTrainingReplicasButNotForAnEvaluator() {
    JobScenario scenario = tfJob().roles("Chief=1 Evaluator=1 Worker=1").start().exit("chief-0", 0);

    assertThat(scenario.after("9m").state()).isEqualTo(RUNNING);
    assertThat(scenario.cause())
        .isEqualTo("Pod j-chief-0 succeeded. Waiting for j-worker-0 to end (finish-timeout: 10m)");
    assertThat(scenario.exit("worker-0", 0).state()).isEqualTo(SUCCEEDED);
  }

  @Test
  void whenTheTimeHasPassedTheJobSucceedsAndSaysWhoDidNotEnd() {
    JobScenario scenario = workers(3, "Never").start().exit("worker-0", 0).exit("worker-1", 0);

    assertThat(scenario.after("599s").state()).isEqualTo(RUNNING);
    assertThat(scenario.after("1s").state()).isEqualTo(SUCCEEDED);
    assertThat(scenario.cause()).contains("j-worker-2 did not end");
    assertThat(scenario.counts("Worker")).isEqualTo("0/2/0");
  }

  @Test
  void aReplicaThatNeverStartedIsNotWaitedFor() {
    assertThat(workers(2, "Never").submit().run("worker-0").exit("worker-0", 0).state())
        .isEqualTo(SUCCEEDED);
  }

  @ParameterizedTest
  @CsvSource({
    "auto, Never",
    "auto, OnFailure",
    "auto, ExitCode",
    "replica, Never",
    "replica, ExitCode"
  })
  void aFailureMeanwhileFailsTheJobWithNoRetry(String recovery, String policy) {
    for (boolean seenTogether : List.of(false, true)) {
      JobScenario scenario = workers(2, policy).setting("recovery", recovery).start();
      Consumer<JobScenario> steps = it -> it.exit("worker-0", 0).after("2s").exit("worker-1", 137);

      if (seenTogether) {
        scenario.unseen(steps);
      } else {
        steps.accept(scenario);
      }

      assertThat(scenario.state()).isEqualTo(FAILED);
      assertThat(scenario.cause()).startsWith("Pod j-worker-1").contains("not retried");
      assertThat(scenario.counts("Worker")).isEqualTo("0/1/1");
      assertThat(scenario.created("worker-1")).isEqualTo(1);
    }
  }

  @Test
  void aFailureThatTheKubeletRestartsMeanwhileFailsTheJobToo() {
    JobScenario scenario =
        workers(2, "OnFailure").alone().start().kubelet("worker-1", pod -> pod.restartedInPlace(1));

    assertThat(scenario.after("1m").exit("worker-0", 0).state()).isEqualTo(RUNNING);
    assertThat(scenario.after("2s").kubelet("worker-1", pod -> pod.restartedInPlace(2)).state())
        .isEqualTo(FAILED);
  }

  @Test
  void aFailureAfterTheTimeHasPassedDoesNotMatterEvenIfNobodyWatched() {
    JobScenario scenario =
        workers(2, "Never")
            .start()
            .unseen(it -> it.exit("worker-0", 0).after("11m").exit("worker-1", 1));

    assertThat(scenario.state()).isEqualTo(SUCCEEDED);
  }

  @Test
  void anEvaluatorOrADynamicWorkerThatFailsMeanwhileDoesNotFailTheJob() {
    JobScenario evaluated =
        tfJob().roles("Evaluator=1 Worker=2").start().exit("worker-0", 0).exit("evaluator-0", 1);
    JobScenario dynamic =
        workers(2, "ExitCode").spec("enableDynamicWorker", true).start().exit("worker-0", 0);

    assertThat(evaluated.exit("worker-1", 0).state()).isEqualTo(SUCCEEDED);
    assertThat(dynamic.exit("worker-1", 1).state()).isEqualTo(SUCCEEDED);
  }

  @Test
  void nothingIsStartedOnceTrainingHasEnded() {
    JobScenario scenario =
        workers(3, "Never").alone().start().exit("worker-0", 0).evict("worker-1").gone("worker-1");

    assertThat(scenario.state()).isEqualTo(RUNNING);
    assertThat(scenario.created("worker-1")).isEqualTo(1);
    assertThat(scenario.exit("worker-2", 0).cause())
        .endsWith("Disrupted before they could end: j-worker-1");
  }

  @ParameterizedTest
  @CsvSource({"10m, Worker=2, worker-1", "0s, Worker=2, worker-1", "10m, PS=1 Worker=1, ps-0"})
  void peersThatSaveAndExitAfterAPreemptionHaveNotFinished(
      String timeout, String roles, String lost) {
    List<Consumer<JobScenario>> losses =
        List.of(
            it -> it.evict(lost).exit(lost, 0),
            it -> it.vanish(POD, "j-" + lost),
            it -> it.nodeDown(lost));

    for (Consumer<JobScenario> loss : losses) {
      JobScenario scenario = tfJob().roles(roles).setting("finish-timeout", timeout).start();
      scenario.unseen(loss.andThen(it -> it.exit("worker-0", 0)));

      assertThat(scenario.state()).isEqualTo(RESTARTING);
      assertThat(scenario.recovery().attempt().succeeded().isEmpty()).isTrue();
      assertThat(scenario.recovery().retries()).isZero();
    }
  }

  @Test
  void anElasticJobWhoseRanksExitJustAfterAPreemptionStartsAfresh() {
    Supplier<JobScenario> elastic =
        () ->
            job("PyTorchJob")
                .roles("Worker=2")
                .spec("elasticPolicy", "{'minReplicas': 1, 'maxReplicas': 2}")
                .start();
    Supplier<JobScenario> preempted = () -> elastic.get().evict("worker-1").gone("worker-1");

    JobScenario saved = preempted.get().after("1m").exit("worker-0", 0);
    assertThat(saved.state()).isEqualTo(RESTARTING);
    assertThat(saved.runAll().exit("worker-0", 0).exit("worker-1", 0).state()).isEqualTo(SUCCEEDED);
    assertThat(elastic.get().unseen(it -> it.evict("worker-1").exit("worker-0", 0)).state())
        .isEqualTo(RESTARTING);

    assertThat(preempted.get().after("3m").exit("worker-0", 0).state()).isEqualTo(SUCCEEDED);
    assertThat(preempted.get().runAll().exit("worker-0", 0).exit("worker-1", 0).state())
        .isEqualTo(SUCCEEDED);
  }

  @Test
  void aNodeThatIsReportedLostAfterTheSurvivorsExitedVoidsTheirSuccess() {
    JobScenario scenario = job("PyTorchJob").roles("Master=1 Worker=1").start().exit("master-0", 0);

    assertThat(scenario.after("50s").nodeDown("worker-0").state()).isEqualTo(RESTARTING);
  }

  @Test
  void aGangWhoseSurvivorsExitWith0AfterACrashIsRetried() {
    JobScenario reportedLater =
        workers(2, "ExitCode").start().exit("worker-0", 0).exit("worker-1", 137);
    assertThat(reportedLater.state()).isEqualTo(RESTARTING);

    for (String gap : List.of("0s", "2s")) {
      JobScenario scenario =
          workers(2, "ExitCode")
              .start()
              .unseen(it -> it.exit("worker-1", 137).after(gap).exit("worker-0", 0));

      assertThat(scenario.state()).isEqualTo(RESTARTING);
      assertThat(scenario.recovery().retries()).isEqualTo(1);
    }
  }

  @Test
  void aDisruptionThatCountsAsAFailureVoidsSuccessToo() {
    JobScenario scenario = tfJob().roles("PS=1 Worker=1").setting("on-disruption", "fail").start();

    scenario.unseen(it -> it.vanish(POD, "j-ps-0").exit("worker-0", 0).after("5s"));

    assertThat(scenario.state()).isEqualTo(FAILED);
  }

  @ParameterizedTest
  @CsvSource({
    "chief-0, 1s, worker-0, SUCCEEDED",
    "worker-0, 0s, chief-0, SUCCEEDED",
    "ps-0, 0s, chief-0, SUCCEEDED",
    "worker-0, 1s, chief-0, FAILED"
  })
  void besideParameterServersTheEarlierOfSuccessAndFailureWins(
      String first, String gap, String second, JobState outcome) {
    JobScenario scenario = tfJob().roles("Chief=1 PS=1 Worker=1").start();
    ToIntFunction<String> code = pod -> pod.equals("chief-0") ? 0 : 1;

    scenario.unseen(
        it ->
            it.exit(first, code.applyAsInt(first))
                .after(gap)
                .exit(second, code.applyAsInt(second)));

    assertThat(scenario.after("1m").state()).isEqualTo(outcome);
  }

  @Test
  void silenceMeanwhileIsNoStallButTheDeadlineStillHolds() {
    JobScenario silent =
        workers(2, "Never").setting("stall-timeout", "1m").start().exit("worker-0", 0);
    JobScenario late =
        workers(2, "Never").runPolicy("activeDeadlineSeconds", 60).start().exit("worker-0", 0);

    assertThat(silent.after("10m").state()).isEqualTo(SUCCEEDED);
    assertThat(late.after("1m").state()).isEqualTo(FAILED);
  }

  @Test
  void anUnknownSuccessPolicyIsRefused() {
    JobScenario scenario = workers(2, "Never").spec("successPolicy", "'AllWorker'").submit();

    assertThat(scenario.state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("spec.successPolicy", "\"AllWorker\"", "use AllWorkers");
    assertThat(scenario.pods()).isEmpty();
  }
}
