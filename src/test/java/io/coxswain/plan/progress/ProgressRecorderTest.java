package io.coxswain.plan.progress;

import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.status.JobState.RESTARTING;
import static io.coxswain.model.status.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.observed.ProgressReading;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ProgressStatus;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.TrainingStep;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProgressRecorderTest {
  @Test
  void theFirstStepIsStoredSoonAndLaterOnesOnceAMinute() {
    JobScenario scenario = followed(2).start().logStep("worker-0", 1).after("5s");
    assertThat(scenario.recovery().progress())
        .isEqualTo(new ProgressStatus(1, 1000, null, 0, 2.5, null, scenario.now()));
    int writes = scenario.writes();

    IntStream.range(2, 602).forEach(step -> scenario.logStep("worker-0", step).after("1s"));

    assertThat(scenario.writes() - writes).isEqualTo(10);
  }

  @Test
  void aStepThatStaysCausesNoWrite() {
    JobScenario scenario = followed(2).start().logStep("worker-0", 1).after("1m");
    int writes = scenario.writes();

    assertThat(scenario.after("1h").writes()).isEqualTo(writes);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 137})
  void theLastStepIsStoredWhenTheAttemptEnds(int exitCode) {
    JobScenario scenario =
        followed(2).start().logStep("worker-0", 1).after("5s").logStep("worker-0", 77);

    scenario.unseen(each -> each.exit("worker-0", exitCode).exit("worker-1", exitCode));

    assertThat(scenario.recovery().progress().step()).isEqualTo(77);
    assertThat(scenario.recovery().progress().stepsPerSecond()).isZero();
  }

  @Test
  void aWideJobThatLogsOnItsLastRankCostsOneReadAMinute() {
    JobScenario scenario =
        followed(200).setting("stall-timeout", "5m").start().logStep("worker-199", 1).after("4m");
    int reads = scenario.logReads();

    IntStream.range(2, 32).forEach(step -> scenario.logStep("worker-199", step).after("1m"));

    assertThat(scenario.recovery().progress().step()).isGreaterThan(29);
    assertThat(scenario.logReads() - reads).isEqualTo(30);
  }

  @Test
  void aJobThatLogsNoStepCostsThreeReadsAMinute() {
    JobScenario scenario = followed(200).start().after("10m");
    int reads = scenario.logReads();

    assertThat(scenario.after("30m").logReads() - reads).isEqualTo(90);
  }

  @Test
  void theSuccessesOfAWideJobCostABoundedNumberOfReads() {
    JobScenario scenario = followed(100).start().logStep("worker-0", 1).after("10m");
    int reads = scenario.logReads();

    scenario.pods().forEach(pod -> scenario.exit(pod, 0));

    assertThat(scenario.state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(scenario.logReads() - reads).isLessThan(10);
  }

  @Test
  void aLogThatOutrunsItsReadsIsReadMoreOftenWhereAStallDependsOnIt() {
    JobScenario scenario =
        followed(1)
            .setting("stall-timeout", "1h")
            .start()
            .logStep("worker-0", 1)
            .logFlood("worker-0")
            .after("10m");
    int reads = scenario.logReads();

    assertThat(scenario.after("1m").logReads() - reads).isEqualTo(12);
  }

  @Test
  void aStallOfAWideJobIsFoundFromASampleOfItsPods() {
    JobScenario scenario =
        workers(300, "Never").setting("stall-timeout", "30s").start().after("30s");

    assertThat(scenario.reason()).isEqualTo(ReasonCode.STALLED);
    assertThat(scenario.logReads()).isBetween(60, 64);
    assertThat(scenario.cause()).contains("none of " + scenario.logReads() + " sampled pods");
  }

  @Test
  void aStepThatDoesNotChangeIsAStallWhateverElseIsLogged() {
    JobScenario scenario =
        followed(2).setting("stall-timeout", "10m").start().logStep("worker-0", 7);

    IntStream.range(0, 9).forEach(unused -> scenario.log("worker-0").log("worker-1").after("1m"));
    assertThat(scenario.state()).isEqualTo(RUNNING);

    assertThat(scenario.log("worker-0").after("1m").cause())
        .contains("stalled: it has been at step 7 for 10m");
  }

  @Test
  void untilAnAttemptsFirstStepAnyLineIsASignOfLife() {
    JobScenario scenario =
        followed(2)
            .setting("stall-timeout", "10m")
            .start()
            .logStep("worker-0", 7)
            .after("1m")
            .exit("worker-1", 137)
            .runAll();

    IntStream.range(0, 60).forEach(unused -> scenario.log("worker-1").after("1m"));
    assertThat(scenario.recovery().restarts()).isOne();

    assertThat(scenario.after("10m").state()).isEqualTo(RESTARTING);
    assertThat(scenario.cause()).contains("has logged a line");
  }

  @Test
  void aLossThatStaysNanGivesOneWarningUntilItRecovers() {
    JobScenario scenario = followed(1).start();

    for (int step = 12; step < 15; step++) {
      scenario
          .logProgress(
              "worker-0",
              new ProgressReading(
                  new TrainingStep(step, null), 0, 0, 1, false, 10L, scenario.now()))
          .after("2m");
    }
    assertThat(scenario.recovery().warnings())
        .singleElement()
        .asString()
        .contains("NaN since step 10");
    assertThat(scenario.events()).containsOnlyOnce("LossIsNaN");

    assertThat(scenario.logStep("worker-0", 16).after("2m").recovery().warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"progress, auto", "stall-timeout, 10m"})
  void barsAreMadeToEndTheirLinesUnlessTheUserHasChosen(String setting, String value) {
    SampleJob job =
        workers(1, "Never")
            .setting(setting, value)
            .pod(
                "Worker",
                "containers",
                "[{'name': 'tensorflow', 'image': 'i', 'env': [{'name': 'TTY_COMPATIBLE', 'value':"
                    + " '0'}]}]");

    assertThat(job.submit().variables("worker-0"))
        .containsExactly("TTY_COMPATIBLE=0", "PYTHONUNBUFFERED=1", "TQDM_POSITION=-1");
    assertThat(workers(1, "Never").submit().variables("worker-0")).isEmpty();
  }

  private static SampleJob followed(int workers) {
    return workers(workers, "ExitCode").setting("progress", "auto");
  }
}
