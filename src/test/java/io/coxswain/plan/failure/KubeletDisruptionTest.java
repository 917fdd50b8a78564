package io.coxswain.plan.failure;

import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.status.JobState.FAILED;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KubeletDisruptionTest {
  @ParameterizedTest
  @ValueSource(strings = {"replica", "gang"})
  void nodePressureIsFreeThreeTimesAndThenCostsARetry(String recovery) {
    JobScenario scenario =
        workers(2, "Never").setting("recovery", recovery).runPolicy("backoffLimit", 1).start();
    List<Integer> retries = new ArrayList<>();

    for (int i = 0; i < 4; i++) {
      retries.add(evict(scenario, "worker-1").after("1m").runAll().recovery().retries());
    }

    assertThat(retries).containsExactly(0, 0, 0, 1);
    assertThat(evict(scenario, "worker-1").after("1m").state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("low on resource", "after 3 such evictions");
  }

  @Test
  void aPodThatKubeletsTurnAwayIsFreeTenTimesAndThenCostsARetry() {
    JobScenario scenario = workers(1, "Never").runPolicy("backoffLimit", 0).submit();
    Runnable refusal =
        () -> scenario.kubelet("worker-0", pod -> pod.failedFor("OutOfcpu", "")).after("5m");

    for (int i = 0; i < 10; i++) {
      refusal.run();
    }
    assertThat(scenario.created("worker-0")).isEqualTo(11);

    refusal.run();
    assertThat(scenario.state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("OutOfcpu", "after 10 such losses");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void thePodsThatOneNodeLosesTogetherCountOnce(boolean seenTogether) {
    JobScenario scenario = workers(16, "Never").alone().runPolicy("backoffLimit", 0).start();
    Consumer<JobScenario> reboot =
        it ->
            it.pods().forEach(name -> it.kubelet(name, "big", pod -> pod.exit(255, "Unknown", "")));

    if (seenTogether) {
      scenario.unseen(reboot);
    } else {
      reboot.accept(scenario);
    }

    assertThat(scenario.recovery().replacements()).isEqualTo(16);
    assertThat(scenario.recovery().rejections()).isOne();
  }

  @ParameterizedTest
  @CsvSource({"replica, 3, 2", "gang, 1, 0"})
  void evictionsSeenTogetherCountOnceForEachRestart(String recovery, int free, int retries) {
    JobScenario scenario = workers(5, "Never").setting("recovery", recovery).start();

    scenario.unseen(it -> it.pods().forEach(pod -> evict(it, pod)));

    assertThat(scenario.recovery().evictions()).isEqualTo(free);
    assertThat(scenario.recovery().retries()).isEqualTo(retries);
  }

  @Test
  void anEvictionThatWaitsForAValidSpecIsCountedOnce() {
    JobScenario scenario =
        workers(2, "Never").start().edit(job -> job.setting("start-timeout", "soon"));

    evict(scenario, "worker-1").edit(job -> job.setting("start-timeout", "never"));

    assertThat(scenario.recovery().evictions()).isEqualTo(1);
    assertThat(scenario.created("worker-1")).isEqualTo(2);
  }

  private static JobScenario evict(JobScenario scenario, String name) {
    return scenario.kubelet(name, pod -> pod.exit(137).evictedForPressure());
  }
}
