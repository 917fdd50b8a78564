package io.coxswain.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.Sample;
import io.coxswain.framework.TrainingJobs;
import org.junit.jupiter.api.Test;

class UnrunnableTest {
  private final Sample job =
      Sample.workers(1, "OnFailure")
          .pod("Worker", "containers", "[{'name': 'tensorflow', 'image': 'i', 'command': ['sh']}]");

  @Test
  void aRoleWithNoReplicasNeedsNoCommand() {
    assertThat(Unrunnable.why(job.role("PS", 0, "").read())).isEmpty();
    assertThat(Unrunnable.why(job.role("PS", 1, "").read()).orElseThrow())
        .contains("\"tensorflow\" of PS has no command");
  }

  @Test
  void anInitContainerNeedsOneToo() {
    job.pod("Worker", "initContainers", "[{'name': 'fetch', 'image': 'i', 'args': ['data']}]");

    assertThat(Unrunnable.why(job.read()).orElseThrow())
        .contains("\"fetch\" of Worker has no command");
  }

  @Test
  void aTrainingJobNeedsARealCluster() {
    assertThat(Unrunnable.why(TrainingJobs.read(TrainingJobs.manifest("{}"))).orElseThrow())
        .endsWith("use a real cluster");
  }
}
