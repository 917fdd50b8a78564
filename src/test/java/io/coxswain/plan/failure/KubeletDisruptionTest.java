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
    JobScenario scene =
        workers(2, "Never").setting("recovery", recovery).runPolicy("backoffLimit", 1).start();
    List<Integer> retries = new ArrayList<>();

    for (int i = 0; i < 4; i++) {
      retries.add(evict(scene, "worker-1").after("1m").runAll().ledger().retries());
    }

    assertThat(retries).containsExactly(0, 0, 0, 1);
    assertThat(evict(scene, "worker-1").after("1m").state()).isEqualTo(FAILED);
    assertThat(scene.cause()).contains("low on resource", "after 3 such evictions");
  }

  @Test
  void aPodThatKubeletsTurnAwayIsFreeTenTimesAndThenCostsARetry() {
    JobScenario scene = workers(1, "Never").runPolicy("backoffLimit", 0).submit();
    Runnable refusal =
        () -> scene.kubelet("worker-0", pod -> pod.failedFor("OutOfcpu", "")).after("5m");

    for (int i = 0; i < 10; i++) {
      refusal.run();
    }
    assertThat(scene.created("worker-0")).isEqualTo(11);

    refusal.run();
    assertThat(scene.state()).isEqualTo(FAILED);
    assertThat(scene.cause()).contains("OutOfcpu", "after 10 such losses");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void thePodsThatOneNodeLosesTogetherCountOnce(boolean seenTogether) {
    JobScenario scene = workers(16, "Never").alone().runPolicy("backoffLimit", 0).start();
    Consumer<JobScenario> reboot =
        it ->
            it.pods().forEach(name -> it.kubelet(name, "big", pod -> pod.exit(255, "Unknown", "")));

    if (seenTogether) {
      scene.unseen(reboot);
    } else {
      reboot.accept(scene);
    }

    assertThat(scene.ledger().replacements()).isEqualTo(16);
    assertThat(scene.ledger().rejections()).isOne();
  }

  @ParameterizedTest
  @CsvSource({"replica, 3, 2", "gang, 1, 0"})
  void evictionsSeenTogetherCountOnceForEachRestart(String recovery, int free, int retries) {
    JobScenario scene = workers(5, "Never").setting("recovery", recovery).start();

    scene.unseen(it -> it.pods().forEach(pod -> evict(it, pod)));

    assertThat(scene.ledger().evictions()).isEqualTo(free);
    assertThat(scene.ledger().retries()).isEqualTo(retries);
  }

  @Test
  void anEvictionThatWaitsForAValidSpecIsCountedOnce() {
    JobScenario scene =
        workers(2, "Never").start().edit(job -> job.setting("start-timeout", "soon"));

    evict(scene, "worker-1").edit(job -> job.setting("start-timeout", "never"));

    assertThat(scene.ledger().evictions()).isEqualTo(1);
    assertThat(scene.created("worker-1")).isEqualTo(2);
  }

  private static JobScenario evict(JobScenario scene, String name) {
    return scene.kubelet(name, pod -> pod.exit(137).evictedForPressure());
  }
}
