package io.coxswain.plan.lifecycle;

import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.model.status.JobState;
import io.coxswain.text.Json;
import io.coxswain.view.JobView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultRecorderTest {
  @Test
  void theResultIsStoredWithTheSuccessAndOutlivesThePod() {
    JobScenario scenario =
        succeed(workers(2, "Never").start().withoutPlanning(), "worker-0", "best");

    scenario.pass();

    assertThat(scenario.lastStoredPlan().mustStoreFirst()).isTrue();
    assertThat(scenario.recovery().result()).isEqualTo("best");
    scenario.withPlanning().gone("worker-0").exit("worker-1", 0);
    assertThat(scenario.state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(JobView.summary(scenario.job()).path("result").asString()).isEqualTo("best");
  }

  @Test
  void aReplicaThatDoesNotDecideHasNoSay() {
    assertThat(succeed(workers(2, "Never").start(), "worker-1", "other").recovery().result())
        .isEmpty();
    JobScenario withChief = workers(1, "Never").role("Chief", 1, "Never").start();
    assertThat(succeed(withChief, "worker-0", "other").recovery().result()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0 1 2", "0 2 1", "2 1 0", "1 0 2"})
  void ofSeveralThatDecideTheLowestThatWroteOneWins(String order) {
    JobScenario scenario = workers(3, "Never").spec("successPolicy", "'AllWorkers'").start();

    for (String index : order.split(" ", -1)) {
      succeed(scenario, "worker-" + index, index.equals("0") ? "" : "of " + index);
    }

    assertThat(scenario.recovery().result()).isEqualTo("of 1");
  }

  @Test
  void theMessageOfAFailureMayBeALogAndIsNoResult() {
    JobScenario scenario =
        workers(1, "Never").start().kubelet("worker-0", pod -> pod.exit(1, "Error", "secret"));

    assertThat(scenario.state()).isEqualTo(JobState.FAILED);
    assertThat(Json.write(scenario.status())).doesNotContain("secret");
  }

  @Test
  void aRestartVoidsTheResultWithTheSuccess() {
    JobScenario scenario = succeed(workers(2, "Never").start(), "worker-0", "early");

    assertThat(scenario.evict("worker-1").recovery().result()).isEmpty();
  }

  private static JobScenario succeed(JobScenario scenario, String pod, String message) {
    return scenario.kubelet(pod, status -> status.exit(0, "Completed", message));
  }
}
