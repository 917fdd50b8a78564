package io.coxswain.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.SampleJob;
import io.coxswain.framework.trainingjob.TrainingJobs;
import org.junit.jupiter.api.Test;

/** Tests which valid jobs local mode refuses. */
class UnsupportedJobCheckTest {
  private final SampleJob job =
      SampleJob.workers(1, "OnFailure")
          .pod("Worker", "containers", "[{'name': 'tensorflow', 'image': 'i', 'command': ['sh']}]");

  @Test
  void aRoleWithNoReplicasNeedsNoCommand() {
    assertThat(UnsupportedJobCheck.reason(job.role("PS", 0, "").read())).isEmpty();
    assertThat(UnsupportedJobCheck.reason(job.role("PS", 1, "").read()).orElseThrow())
        .contains("\"tensorflow\" of PS has no command");
  }

  @Test
  void anInitContainerNeedsOneToo() {
    job.pod("Worker", "initContainers", "[{'name': 'fetch', 'image': 'i', 'args': ['data']}]");

    assertThat(UnsupportedJobCheck.reason(job.read()).orElseThrow())
        .contains("\"fetch\" of Worker has no command");
  }

  @Test
  void aTrainingJobNeedsARealCluster() {
    assertThat(
            UnsupportedJobCheck.reason(TrainingJobs.read(TrainingJobs.manifest("{}")))
                .orElseThrow())
        .endsWith("use a real cluster");
  }
}
