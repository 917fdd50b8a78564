package io.coxswain.plan.status;

import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.model.Job;
import io.coxswain.model.status.JobStatus;
import io.coxswain.plan.Planner;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobWarningsTest {
  @Test
  void anEditToAFinishedJobIsReportedOnceAndChangesNothingElse() {
    JobScenario scenario =
        workers(1, "Never").set("/metadata/generation", 3).start().exit("worker-0", 0);
    JobStatus finished = scenario.status();
    assertThat(finished.recovery().warnings()).isEmpty();

    scenario
        .edit(job -> job.set("/metadata/generation", 4))
        .edit(job -> job.set("/metadata/generation", 5));

    assertThat(scenario.recovery().warnings()).singleElement().asString().contains("runs nothing");
    assertThat(scenario.events()).containsOnlyOnce("EditedAfterFinish");
    assertThat(scenario.status().withRecovery(scenario.recovery().withWarnings(List.of())))
        .isEqualTo(finished);
    assertThat(Planner.hasWork(scenario.job(), List.of())).isFalse();
  }

  @Test
  void aJobThatAnotherReleaseFinishedIsLeftAlone() {
    Job job =
        workers(1, "Never")
            .set("/metadata/generation", 4)
            .set("/status/conditions", "[{'type': 'Succeeded', 'status': 'True'}]")
            .read();

    assertThat(Planner.hasWork(job, List.of())).isFalse();
  }
}
