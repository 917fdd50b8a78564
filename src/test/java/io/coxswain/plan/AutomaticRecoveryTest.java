package io.coxswain.plan;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.fixture.SampleJob.tfJob;
import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.RESTARTING;
import static io.coxswain.model.status.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.Job;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.observed.PodState.Phase;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code recovery: auto}: who restarts when a job has no annotation. */
class AutomaticRecoveryTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          TFJob      | Chief=1 Evaluator=1 Worker=1      |                                                 | chief-0 worker-0
          TFJob      | Chief=1 Evaluator=1 PS=1 Worker=1 |                                                 | ps-0
          TFJob      | PS=1 Worker=1                     | enableDynamicWorker=true                        | ps-0
          TFJob      | Worker=2                          | enableDynamicWorker=true                        | ``
          TFJob      | Evaluator=1 Worker=1              |                                                 | ``
          PyTorchJob | Master=1 Worker=1                 |                                                 | master-0 worker-0
          PyTorchJob | Worker=2                          | elasticPolicy={}                                | worker-0 worker-1
          PyTorchJob | Worker=2                          | elasticPolicy={'minReplicas':1,'maxReplicas':2} | ``
          JAXJob     | Worker=2                          |                                                 | worker-0 worker-1
          XGBoostJob | Master=1 Worker=1                 |                                                 | master-0 worker-0
          PaddleJob  | Worker=2                          |                                                 | worker-0 worker-1
          PaddleJob  | Master=1 Worker=2                 |                                                 | master-0
          """)
  void theLossOfTheseRestartsEverythingAndTheOthersRestartAlone(
      String kind, String roles, String field, String gang) {
    Supplier<JobScenario> start =
        () -> {
          SampleJob job = job(kind).roles(roles);
          return (field == null ? job : job.spec(field.split("=", 2)[0], field.split("=", 2)[1]))
              .start();
        };
    List<String> pods = start.get().pods();

    for (String lost : pods) {
      JobScenario scenario = start.get().evict(lost).gone(lost);

      boolean isMember = gang.contains(lost);
      assertThat(pods)
          .filteredOn(pod -> scenario.created(pod) == 2)
          .isEqualTo(isMember ? pods : List.of(lost));
      assertThat(scenario.variables(lost).contains("COXSWAIN_ATTEMPT=1")).isEqualTo(isMember);
      assertThat(scenario.recovery().retries()).isZero();
    }
  }

  @Test
  void onlyMembersLoseTheirKubeletsRestarts() {
    JobScenario scenario = workers(1, "OnFailure").role("PS", 1, "OnFailure").submit();

    assertThat(scenario.pod("ps-0").restartPolicy()).isEqualTo(RestartPolicy.NEVER);
    assertThat(scenario.pod("worker-0").restartPolicy()).isEqualTo(RestartPolicy.ON_FAILURE);
  }

  @Test
  void aKilledParameterServerIsBlamedThoughTheChiefFailsOfIt() {
    JobScenario scenario =
        withServer().unseen(it -> it.exit("ps-0", 137).after("3s").exit("chief-0", 1));

    assertThat(scenario.state()).isEqualTo(RESTARTING);
    assertThat(scenario.cause()).startsWith("Pod j-ps-0");
    assertThat(scenario.recovery().retries()).isEqualTo(1);
  }

  @Test
  void aChiefsFailureIsHeldUntilALostServerWouldHaveBeenReported() {
    JobScenario lost = withServer().exit("chief-0", 1).after("50s").nodeDown("ps-0");
    JobScenario buggy = withServer().exit("chief-0", 1);

    assertThat(lost.recovery().attempt().number()).isEqualTo(1);
    assertThat(lost.recovery().retries()).isZero();
    assertThat(buggy.after("59s").state()).isEqualTo(RUNNING);
    assertThat(buggy.after("1s").state()).isEqualTo(FAILED);
  }

  @Test
  void aLostServerSpendsNoRetryThroughTheWorkersThatCrashOfIt() {
    Consumer<JobScenario> crashes =
        it ->
            List.of("worker-0", "worker-1", "worker-2")
                .forEach(name -> it.kubelet(name, pod -> pod.restartedInPlace(1)));
    List<Consumer<JobScenario>> histories =
        List.of(
            it -> it.unseen(both -> crashes.accept(both.evict("ps-0"))),
            it -> crashes.accept(it.nodeDown("ps-0")),
            crashes.andThen(it -> it.after("50s").nodeDown("ps-0")),
            it -> it.nodeDown("ps-0").exit("worker-0", 134));

    for (Consumer<JobScenario> history : histories) {
      JobScenario scenario =
          workers(3, "OnFailure").role("PS", 1, "OnFailure").runPolicy("backoffLimit", 3).start();
      // The old pods stay, so that their kubelets can go on reporting after the restart.
      scenario.pods().forEach(scenario::slowToStop);
      history.accept(scenario);

      assertThat(scenario.after("2m").state()).isEqualTo(RESTARTING);
      assertThat(scenario.recovery().attempt().number()).isEqualTo(1);
      assertThat(scenario.recovery().retries() + scenario.recovery().containerRestarts()).isZero();
    }
  }

  @Test
  void workersThatCrashInPlaceBesideAHealthyServerStillSpendTheLimit() {
    JobScenario scenario =
        workers(1, "OnFailure").roles("PS=1").runPolicy("backoffLimit", 2).start();

    scenario.kubelet("worker-0", pod -> pod.restartedInPlace(2)).after("1m");

    assertThat(scenario.state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("reaches backoffLimit 2");
  }

  @Test
  void whatAKubeletWouldHaveRestartedRestartsTheGang() {
    JobScenario helper =
        workers(2, "OnFailure")
            .pod(
                "Worker",
                "containers",
                "[{'name': 'tensorflow', 'image': 'a'}, {'name': 'upload', 'image': 'b'}]")
            .start();
    JobScenario server = workers(1, "Never").role("PS", 1, "Always").start();

    assertThat(helper.kubelet("worker-0", pod -> pod.sidecarEnds("upload", 1)).state())
        .isEqualTo(RESTARTING);
    assertThat(helper.cause()).contains("container upload");
    assertThat(server.exit("ps-0", 0).state()).isEqualTo(RESTARTING);
  }

  @Test
  void aJobThatGrowsBeforeAnythingHasRunIsChosenForAgain() {
    assertThat(
            workers(1, "Never")
                .submit()
                .edit(job -> job.role("Worker", "replicas", 3))
                .job()
                .isGang())
        .isTrue();
  }

  @Test
  void workersThatRestartAloneEachSpendARetry() {
    JobScenario scenario =
        workers(3, "ExitCode").roles("PS=1").runPolicy("backoffLimit", 1).start();

    scenario.unseen(it -> it.exit("worker-1", 137).exit("worker-2", 137)).after("1m");

    assertThat(scenario.state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("No retry is left", "j-worker-2");
    assertThat(scenario.created("ps-0")).isEqualTo(1);
  }

  @Test
  void anEvaluatorsFailureIsNotHeldAndARunningEvaluatorHoldsNothing() {
    Supplier<JobScenario> newScenario = () -> tfJob().roles("Evaluator=1 Worker=2").start();

    assertThat(newScenario.get().exit("evaluator-0", 1).state()).isEqualTo(FAILED);
    assertThat(newScenario.get().exit("worker-0", 1).exit("worker-1", 1).state()).isEqualTo(FAILED);
  }

  @Test
  void runningStaysTrueOnlyWhileOthersTrain() {
    assertThat(withServer().exit("worker-0", 137).conditions())
        .isEqualTo("Created Running Restarting");
    assertThat(withServer().exit("ps-0", 137).run("ps-0").conditions())
        .isEqualTo("Created Restarting");
  }

  @Test
  void aGangRestartDoesNotWaitForAnEvaluatorThatFindsNoNode() {
    JobScenario scenario =
        workers(2, "ExitCode").roles("Evaluator=1").start().exit("worker-0", 137);

    assertThat(scenario.run("worker-0").run("worker-1").state()).isEqualTo(RUNNING);
  }

  @Test
  void theMessageNamesEachPodThatFailedInTheFirstSecond() {
    JobScenario scenario =
        workers(3, "ExitCode")
            .start()
            .unseen(
                it -> it.exit("worker-0", 1).exit("worker-2", 137).after("1s").exit("worker-1", 1));

    assertThat(scenario.cause())
        .startsWith("Pod j-worker-2")
        .contains("j-worker-0 failed in the same second")
        .doesNotContain("j-worker-1");
  }

  @Test
  void aWorkerThatGivesUpWaitingForItsMasterIsRetriedAloneHoweverOften() {
    JobScenario scenario = job("PyTorchJob").roles("Master=1 Worker=1").submit();

    for (int failure = 0; failure < 10; failure++) {
      scenario
          .kubelet("worker-0", pod -> pod.initEnds("init-pytorch", 1).phase(Phase.FAILED))
          .after("5m");
    }

    assertThat(scenario.created("master-0")).isEqualTo(1);
    assertThat(scenario.created("worker-0")).isEqualTo(11);
  }

  @Test
  void anInitContainerThatFailsAfterThePeersHaveStartedRestartsThem() {
    JobScenario scenario = job("PyTorchJob").roles("Master=1 Worker=1").submit().run("master-0");

    scenario.kubelet("worker-0", pod -> pod.initEnds("fetch", 1).phase(Phase.FAILED));

    assertThat(scenario.created("master-0")).isEqualTo(2);
  }

  @Test
  void theChoiceIsKeptUntilTheJobIsSuspended() {
    JobScenario scenario =
        workers(1, "OnFailure").start().edit(job -> job.role("Worker", "replicas", 2));
    assertThat(scenario.job().isGang()).isFalse();

    scenario
        .edit(job -> job.runPolicy("suspend", true))
        .edit(job -> job.runPolicy("suspend", false));
    assertThat(scenario.job().isGang()).isTrue();
    assertThat(scenario.pod("worker-0").restartPolicy()).isEqualTo(RestartPolicy.NEVER);
  }

  @Test
  void aJobKeepsWhatASettingChoseWhenTheSettingGoes() {
    JobScenario scenario = workers(2, "Never").byDefault("recovery", "replica").start();

    assertThat(scenario.edit(job -> job.byDefault("recovery", "auto")).job().isGang()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"replica, false", "auto, true"})
  void aJobWithPodsButNoStatusGoesOnAsItsPodsBegan(String began, boolean gang) {
    JobScenario scenario = workers(2, "OnFailure").byDefault("recovery", began).start();

    scenario.edit(job -> job.byDefault("recovery", "auto").set("/status", "{}"));

    assertThat(scenario.job().isGang()).isEqualTo(gang);
    assertThat(scenario.created("worker-0")).isEqualTo(1);
  }

  @Test
  void theChoiceIsExplained() {
    assertThat(describe(workers(2, "Never")))
        .isEqualTo(
            "All replicas restart together, since the replicas train in step and cannot accept a"
                + " new peer (recovery: auto)");
    assertThat(describe(workers(1, "Never").roles("PS=1")))
        .startsWith("The loss of a PS pod restarts all replicas, since the" + " parameter servers");
    assertThat(describe(workers(1, "Never")))
        .startsWith("Each replica restarts alone, since the job has one training pod");
    assertThat(describe(workers(2, "Never").alone())).endsWith("as coxswain.io/recovery was set");
    assertThat(
            describe(workers(2, "Never").set("/status", "{'startTime': '2026-01-01T00:00:00Z'}")))
        .isEqualTo("Each replica restarts alone, as when the job started");
  }

  private static String describe(SampleJob sample) {
    Job job = sample.read();
    return job.spec().recovery().describe(job.workload());
  }

  private static JobScenario withServer() {
    return workers(2, "ExitCode").role("Chief", 1, "ExitCode").role("PS", 1, "ExitCode").start();
  }
}
