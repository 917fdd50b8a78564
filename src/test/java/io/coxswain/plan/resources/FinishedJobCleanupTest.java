package io.coxswain.plan.resources;

import static io.coxswain.fixture.SampleJob.tfJob;
import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.ChildKind.POD;
import static io.coxswain.model.ChildKind.SERVICE;
import static io.coxswain.model.status.JobState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.CleanPodPolicy;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.plan.Planner;
import io.coxswain.text.Durations;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class FinishedJobCleanupTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'none'    | j-ps-0 j-worker-0 j-worker-1
          'Running' | j-worker-0
          'ALL'     | ``
          """)
  void thePolicySaysWhichPodsStayEachWithItsService(String policy, String kept) {
    for (int code : List.of(0, 1)) {
      JobScenario scenario =
          tfJob().roles("PS=1 Worker=2").alone().runPolicy("cleanPodPolicy", policy).submit();

      scenario.run("ps-0").exit("worker-0", code);

      assertThat(String.join(" ", scenario.names(POD))).isEqualTo(kept);
      assertThat(scenario.names(SERVICE)).isEqualTo(scenario.names(POD));
    }
  }

  @Test
  void theAdministratorsPolicyServesJobsThatSetNone() {
    RetentionPolicy all =
        new RetentionPolicy(
            CleanPodPolicy.ALL, Durations.NEVER, Durations.NEVER, Durations.NEVER, 9);
    SampleJob own = workers(1, "Never").retention(all).runPolicy("cleanPodPolicy", "'None'");

    assertThat(workers(1, "Never").retention(all).start().exit("worker-0", 0).pods()).isEmpty();
    assertThat(own.start().exit("worker-0", 0).pods()).hasSize(1);
  }

  @Test
  void aPolicyThatIsNotKnownDeletesNothing() {
    JobScenario scenario = tfJob().roles("PS=1 Worker=1").start().exit("worker-0", 0);

    assertThat(scenario.edit(job -> job.runPolicy("cleanPodPolicy", "'Some'")).pods()).hasSize(2);
  }

  @Test
  void cleanUpGoesByOwnership() {
    JobScenario scenario = workers(3, "Never").alone().runPolicy("cleanPodPolicy", "'All'").start();
    JsonNode foreign = scenario.manifest(SERVICE, "j-worker-2");

    scenario.unseen(
        it ->
            it.appear(SERVICE, foreign, "another")
                .vanish(POD, "j-worker-1")
                .exit("worker-0", 0)
                .exit("worker-2", 0));

    assertThat(scenario.names(SERVICE)).containsExactly("j-worker-2");
  }

  @Test
  void aPodWhosePhaseLagsIsNotTakenForRunning() {
    JobScenario scenario =
        workers(2, "Never")
            .setting("finish-timeout", "0s")
            .runPolicy("cleanPodPolicy", "'Running'")
            .start();

    scenario.unseen(
        it -> it.exit("worker-0", 0).after("1s").kubelet("worker-1", pod -> pod.mainEnds(0)));

    assertThat(scenario.state()).isEqualTo(SUCCEEDED);
    assertThat(scenario.pods()).hasSize(2);
  }

  @Test
  void aCreateThatLandsAfterTheEndIsRemovedUnderEveryPolicy() {
    JsonNode late = workers(2, "Never").submit().manifest("worker-1");

    JobScenario scenario =
        workers(1, "Never").start().exit("worker-0", 0).appear(POD, late, "job-uid");

    assertThat(scenario.pods()).containsExactly("worker-0");
  }

  @Test
  void aFinishedJobHasWorkOnlyWhileSomethingIsLeftToDelete() {
    JobScenario scenario = workers(1, "Never").start().exit("worker-0", 0);
    ObservedPod pod = scenario.pod("worker-0");

    assertThat(Planner.hasWork(scenario.job(), List.of(pod))).isFalse();
    assertThat(
            Planner.hasWork(
                scenario.edit(job -> job.runPolicy("cleanPodPolicy", "'All'")).job(), List.of(pod)))
        .isTrue();
  }

  @Test
  void withNoPolicyAFailureStopsTheRunningPodsAndDeletesThoseThatNeverStarted() {
    JobScenario scenario = workers(4, "Never").roles("Evaluator=1").alone().submit();
    scenario.run("evaluator-0").run("worker-1").kubelet("worker-2", pod -> pod.initRuns("fetch"));

    scenario.exit("worker-0", 1);

    assertThat(scenario.pods()).containsExactly("evaluator-0", "worker-0", "worker-1", "worker-2");
    assertThat(scenario.stoppedPods()).containsExactly("evaluator-0", "worker-1", "worker-2");
    assertThat(
            Planner.hasWork(
                scenario.job(),
                scenario.pods().stream().<ChildResource>map(scenario::pod).toList()))
        .isFalse();
  }

  @Test
  void withNoPolicyASuccessStopsAllButTheEvaluatorAfterTheFinishTimeout() {
    JobScenario scenario =
        tfJob().roles("Chief=1 Evaluator=1 PS=1 Worker=1").start().exit("chief-0", 0);

    assertThat(scenario.after("599s").stoppedPods()).isEmpty();
    assertThat(Planner.hasWork(scenario.job(), List.of(scenario.pod("ps-0")))).isTrue();
    assertThat(scenario.after("1s").stoppedPods()).containsExactly("ps-0", "worker-0");
    assertThat(scenario.after("7d").settle().stoppedPods()).containsExactly("ps-0", "worker-0");
    assertThat(scenario.names(SERVICE)).hasSize(4);
  }

  @Test
  void aWorkerThatOutlastsTheFinishTimeoutIsNotGivenASecondOne() {
    JobScenario scenario = workers(2, "Never").start().exit("worker-0", 0).after("10m");

    assertThat(scenario.state()).isEqualTo(SUCCEEDED);
    assertThat(scenario.stoppedPods()).containsExactly("worker-1");
  }

  @Test
  void underNoneOnlyADeadlineOrAStallStopsPods() {
    Supplier<SampleJob> job =
        () ->
            workers(2, "Never").runPolicy("cleanPodPolicy", "'None'").runPolicy("backoffLimit", 0);

    assertThat(job.get().start().exit("worker-0", 1).after("1h").stoppedPods()).isEmpty();
    assertThat(job.get().runPolicy("activeDeadlineSeconds", 9).start().after("9s").stoppedPods())
        .hasSize(2);
    assertThat(job.get().setting("stall-timeout", "1m").start().after("1m").stoppedPods())
        .hasSize(2);
    assertThat(job.get().alone().setting("stall-timeout", "1m").start().after("1m").stoppedPods())
        .hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"Running, 0", "All, 0", "'', 1"})
  void anInjectedSidecarGetsAMinuteToFinish(String policy, int kept) {
    JobScenario scenario =
        workers(1, "Never").runPolicy("cleanPodPolicy", "'" + policy + "'").start();

    scenario.kubelet("worker-0", pod -> pod.sidecar("collector").mainEnds(0)).after("59s");
    assertThat(scenario.state()).isEqualTo(SUCCEEDED);
    assertThat(scenario.pods()).hasSize(1);
    assertThat(scenario.stoppedPods()).isEmpty();

    assertThat(scenario.after("1s").pods()).hasSize(kept).isEqualTo(scenario.stoppedPods());
  }
}
