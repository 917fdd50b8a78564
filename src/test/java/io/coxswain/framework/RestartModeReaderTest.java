package io.coxswain.framework;

import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.Job;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestartModeReaderTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'args': ['x']                                         | has no command",
        "'command': ['x'], 'livenessProbe': {'exec': {}}       | has a livenessProbe",
        "'command': ['x'], 'startupProbe': {'exec': {}}        | has a startupProbe",
        "'command': ['x'], 'lifecycle': {'preStop': {}}        | has a lifecycle hook",
        "'command': ['x'], 'restartPolicy': 'Never'            | has a restartPolicy of its own",
        "'command': ['x'], 'args': ['-a=$(COXSWAIN_ATTEMPT)']  | uses $(COXSWAIN_ATTEMPT)",
        "'command': ['x'], 'env': [{'name': 'log.level'}]      | has the variable"
      })
  void aContainerThatCannotBeWrappedGetsNewPodsAndAWarning(String fields, String cause) {
    JobScenario scenario =
        workers(2, "ExitCode")
            .setting("restart", "in-place")
            .pod("Worker", "containers", "[{'name': 'tensorflow', 'image': 'i', " + fields + "}]")
            .start();

    assertThat(scenario.commands()).containsOnly("");
    assertThat(scenario.recovery().warnings())
        .singleElement()
        .asString()
        .contains("new pods", "container tensorflow of Worker " + cause);
    assertThat(scenario.events()).containsOnlyOnce("InPlaceUnavailable");
  }

  @Test
  void aKatibTrialGetsNewPods() {
    Job job =
        workers(2, "ExitCode")
            .inPlace()
            .set(
                "/metadata/ownerReferences",
                "[{'apiVersion': 'kubeflow.org/v1beta1', 'kind': 'Trial'}]")
            .read();

    assertThat(job.spec().restart().fallback()).contains("Katib trial");
  }

  @Test
  void aKindThatCannotBindItsPortAgainGetsNewPods() {
    Job job = SampleJob.job("XGBoostJob").roles("Master=1 Worker=1").inPlace().read();

    assertThat(job.spec().restart().fallback()).contains("tracker");
  }

  @Test
  void theModeIsFixedWhenTheJobStarts() {
    JobScenario inPlace = workers(2, "ExitCode").inPlace().start();
    JobScenario newPods = workers(2, "ExitCode").start();

    inPlace.edit(job -> job.setting("restart", "new-pods")).failInPlace("worker-1", 137);
    newPods.edit(SampleJob::inPlace).exit("worker-1", 137);

    assertThat(inPlace.commands()).containsOnly("stop 1 0 5");
    assertThat(newPods.commands()).containsOnly("");
    assertThat(newPods.recovery().warnings())
        .containsExactly("coxswain.io/restart stays new-pods, as it was when the job started");
  }

  @Test
  void aJobWithoutAGangIsWarnedOnlyOfItsOwnAnnotation() {
    JobScenario annotated = workers(2, "ExitCode").alone().inPlace().start();
    JobScenario byDefault = workers(2, "ExitCode").alone().byDefault("restart", "in-place").start();

    assertThat(annotated.commands()).containsOnly("");
    assertThat(annotated.recovery().warnings())
        .singleElement()
        .asString()
        .contains("has no effect");
    assertThat(byDefault.recovery().warnings()).isEmpty();
  }

  @Test
  void replicasOutsideTheGangGetNoWrapper() {
    JobScenario scenario = workers(2, "ExitCode").role("Evaluator", 1, "Never").inPlace().submit();

    assertThat(scenario.commands()).containsExactly("", "wait 0 0 0", "wait 0 0 0");
  }
}
