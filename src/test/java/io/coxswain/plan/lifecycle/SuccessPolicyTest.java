package io.coxswain.plan.lifecycle;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.fixture.SampleJob.tfJob;
import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.status.JobState.RUNNING;
import static io.coxswain.model.status.JobState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuccessPolicyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          TFJob      | Chief=1 PS=1 Worker=2     |                            | worker-0 worker-1 chief-0
          TFJob      | Master=2 Worker=1         | successPolicy='AllWorkers' | master-0 master-1
          TFJob      | Evaluator=1 PS=1 Worker=3 |                            | evaluator-0 worker-2 worker-0
          TFJob      | PS=1 Worker=2             | successPolicy='allworkers' | worker-0 worker-1
          TFJob      | Chief=0 Worker=2          |                            | worker-0
          PyTorchJob | Master=1 Worker=2         |                            | worker-0 master-0
          PyTorchJob | Worker=2                  |                            | worker-0 worker-1
          PyTorchJob | Worker=3                  | elasticPolicy={}           | worker-2
          PyTorchJob | Master=1 Worker=2         | elasticPolicy={}           | worker-1 master-0
          PaddleJob  | Master=2 Worker=1         |                            | worker-0 master-1 master-0
          PaddleJob  | Worker=2                  | elasticPolicy={}           | worker-0 worker-1
          XGBoostJob | Master=1 Worker=2         |                            | worker-0 master-0
          JAXJob     | Worker=2                  |                            | worker-0 worker-1
          """)
  void aJobSucceedsWithTheLastOfThesePodsAndNoSooner(
      String kind, String roles, String field, String pods) {
    SampleJob job = job(kind).roles(roles).setting("finish-timeout", "0s");
    if (field != null) {
      job.spec(field.split("=", 2)[0], field.split("=", 2)[1]);
    }
    JobScenario scenario = job.start();

    for (String pod : pods.split(" ", -1)) {
      assertThat(scenario.state()).isEqualTo(RUNNING);
      scenario.exit(pod, 0);
    }

    assertThat(scenario.conditions()).isEqualTo("Created Running=False Succeeded");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TFJob      | master-0 | 1s | worker-0 | SUCCEEDED
          TFJob      | worker-0 | 0s | master-0 | SUCCEEDED
          TFJob      | worker-0 | 1s | master-0 | FAILED
          XGBoostJob | worker-0 | 0s | master-0 | SUCCEEDED
          XGBoostJob | worker-0 | 1s | master-0 | FAILED
          """)
  void withNoFinishTimeoutOfSuccessAndFailureSeenTogetherTheEarlierWinsAndOnATieSuccess(
      String kind, String first, String gap, String second, JobState outcome) {
    JobScenario scenario =
        job(kind).roles("Master=1 Worker=1").setting("finish-timeout", "0s").alone().start();
    Map<String, Integer> codes = Map.of("master-0", 0, "worker-0", 1);

    scenario.unseen(
        it -> it.exit(first, codes.get(first)).after(gap).exit(second, codes.get(second)));

    assertThat(scenario.conditions()).isEqualTo("Created Running=False " + outcome.condition());
  }

  @Test
  void finishedWorkNeverRunsAgain() {
    JobScenario scenario = workers(2, "Never").spec("successPolicy", "'AllWorkers'").start();

    scenario.exit("worker-1", 0).evict("worker-1").gone("worker-1");

    assertThat(scenario.pods()).containsExactly("worker-0");
    assertThat(scenario.counts("Worker")).isEqualTo("1/1/0");
    assertThat(scenario.exit("worker-0", 0).state()).isEqualTo(SUCCEEDED);
  }

  @Test
  void anOutcomeNeverChanges() {
    JobScenario scenario = tfJob().roles("Chief=1 PS=1 Worker=1").start().exit("chief-0", 0);
    JobStatus outcome = scenario.status();

    scenario.exit("worker-0", 1).edit(job -> job.runPolicy("suspend", true).roles("Worker=-1"));

    assertThat(scenario.status()).isEqualTo(outcome);
  }
}
