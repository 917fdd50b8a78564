package io.coxswain.plan;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.ChildKind.POD;
import static io.coxswain.model.ChildKind.SERVICE;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.RUNNING;
import static io.coxswain.model.status.JobState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.PodStateBuilder;
import io.coxswain.fixture.SampleJob;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class PlannerTest {
  @ParameterizedTest
  @ValueSource(strings = {"TFJob", "PyTorchJob", "PaddleJob", "JAXJob"})
  void aJobManagedElsewhereIsNotTouched(String kind) {
    SampleJob job =
        job(kind).roles("Worker=1").runPolicy("managedBy", "'kueue.x-k8s.io/multikueue'");

    assertThat(job.submit().writes()).isZero();
  }

  @Test
  void aJobThatIsBeingDeletedIsNotTouched() {
    SampleJob job =
        workers(1, "Never").set("/metadata/deletionTimestamp", "'2026-01-01T00:00:00Z'");

    assertThat(job.submit().writes()).isZero();
  }

  @Test
  void anInvalidJobFailsBeforeItHasAnyChild() {
    JobScenario scenario = workers(-1, "Never").submit();

    assertThat(scenario.conditions()).isEqualTo("Created Failed");
    assertThat(scenario.cause())
        .contains("spec.tfReplicaSpecs.Worker.replicas", "-1", "use 0 or more");
    assertThat(scenario.actions()).isEmpty();
  }

  @Test
  void aBadEditLeavesThePodsAloneAndDefersVerdictsUntilItIsFixed() {
    JobScenario scenario =
        workers(3, "ExitCode").alone().start().edit(job -> job.role("Worker", "replicas", -1));
    int actions = scenario.actions().size();

    scenario.exit("worker-1", 137).vanish(POD, "j-worker-2").after("1h");
    assertThat(scenario.actions()).hasSize(actions);
    assertThat(scenario.cause()).contains("invalid", "left alone");
    assertThat(scenario.events()).containsExactly("InvalidSpec");

    assertThat(scenario.edit(job -> job.role("Worker", "replicas", 3)).runAll().counts("Worker"))
        .isEqualTo("3/0/0");
    assertThat(scenario.recovery().retries()).isEqualTo(1);
  }

  @Test
  void aBadEditNeverFailsAStartedJob() {
    JobScenario scenario =
        workers(2, "Never")
            .runPolicy("backoffLimit", 1)
            .start()
            .kubelet("worker-0", pod -> pod.restartedInPlace(1));

    scenario
        .edit(job -> job.role("Worker", "restartPolicy", "'OnFailure'").setting("recovery", "all"))
        .exit("worker-1", 1);

    assertThat(scenario.state()).isEqualTo(RUNNING);
    assertThat(scenario.exit("worker-0", 0).after("1h").state()).isEqualTo(RUNNING);
  }

  @Test
  void aJobCanSucceedAfterABadEdit() {
    JobScenario scenario = workers(2, "Never").start().edit(job -> job.setting("recovery", "all"));

    assertThat(scenario.exit("worker-0", 0).exit("worker-1", 0).state()).isEqualTo(SUCCEEDED);
  }

  @Test
  void aJobThatKubeflowStartedIsTakenOverWithItsPods() {
    JsonNode pod = workers(1, "Never").submit().manifest("worker-0");
    SampleJob job =
        workers(1, "Never")
            .byDefault("service", "shared")
            .set(
                "/status",
                "{'startTime': '2025-12-31T00:00:00Z', 'conditions': [{'type': 'Running', 'status':"
                    + " 'True'}]}");

    JobScenario scenario = new JobScenario(job).appear(POD, pod, "job-uid").runAll();

    assertThat(scenario.created("worker-0")).isZero();
    assertThat(scenario.names(SERVICE)).containsExactly("j-worker-0");
    assertThat(scenario.status().startTime()).isEqualTo("2025-12-31T00:00:00Z");
    assertThat(scenario.exit("worker-0", 0).state()).isEqualTo(SUCCEEDED);
  }

  /** Seeded sequences of faults. A job that survives them must still be able to finish. */
  @ParameterizedTest
  @ValueSource(strings = {"replica", "gang"})
  void theInvariantsHoldThroughRandomFaults(String recovery) {
    for (int seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      String policy = List.of("Never", "ExitCode", "OnFailure").get(seed % 3);
      JobScenario scenario =
          workers(3, policy)
              .role("PS", 1, policy)
              .setting("recovery", recovery)
              .runPolicy("backoffLimit", 4)
              .spec("successPolicy", "'AllWorkers'")
              .setting("start-order", seed % 2 == 0 ? "PS" : "none")
              .start();

      for (int step = 0; step < 30 && !scenario.state().isFinal(); step++) {
        scenario.unseen(
            it -> {
              do {
                injectFault(it, random);
              } while (random.nextBoolean());
            });
        assertInvariants(scenario, "seed " + seed + ", step " + step);
      }

      repairAndFinish(scenario);
      assertThat(scenario.state())
          .as("seed %d: %s", seed, scenario.cause())
          .isIn(SUCCEEDED, FAILED);
    }
  }

  private static void assertInvariants(JobScenario scenario, String step) {
    int writes = scenario.writes();
    assertThat(scenario.settle().writes()).as(step).isEqualTo(writes);
    assertThat(scenario.recovery().retries()).as(step).isBetween(0, 4);
    assertThat(scenario.conditions()).as(step).endsWith(scenario.state().condition());
    assertThat(scenario.status().completionTime() != null)
        .as(step)
        .isEqualTo(scenario.state().isFinal());
    if (scenario.job().isGang()) {
      assertThat(
              scenario.pods().stream()
                  .map(pod -> scenario.pod(pod).incarnation().attempt())
                  .distinct())
          .as(step)
          .hasSizeLessThan(2);
    }
  }

  private static void injectFault(JobScenario scenario, Random random) {
    List<String> pods = scenario.pods();
    String pod = pods.isEmpty() ? "" : pods.get(random.nextInt(pods.size()));
    boolean live = !pod.isEmpty() && !scenario.pod(pod).state().phase().isFinal();
    switch (random.nextInt(live ? 12 : 5)) {
      case 0 -> scenario.after(random.nextInt(100) + "s");
      case 1, 2 -> scenario.runAll();
      case 3 -> scenario.edit(job -> job.role("Worker", "replicas", random.nextInt(5)));
      case 4 -> scenario.edit(job -> job.runPolicy("suspend", random.nextInt(3) == 0));
      case 5 -> scenario.exit(pod, List.of(0, 0, 137, 137, 1).get(random.nextInt(5)));
      case 6 -> scenario.evict(pod);
      case 7 -> scenario.gone(pod);
      case 8 -> scenario.vanish(POD, "j-" + pod);
      case 9 -> scenario.nodeDown(pod);
      case 10 -> scenario.kubelet(pod, PodStateBuilder::evictedForPressure);
      default -> scenario.slowToStop(pod);
    }
  }

  private static void repairAndFinish(JobScenario scenario) {
    scenario.edit(job -> job.role("Worker", "replicas", 4).runPolicy("suspend", false));
    List.of("ps-0", "worker-0", "worker-1", "worker-2", "worker-3").forEach(scenario::nodeUp);
    for (int round = 0; round < 4; round++) {
      scenario
          .after("5m")
          .runAll()
          .unseen(
              it -> {
                for (String pod : it.pods()) {
                  if (it.pod(pod).isDeleting()) {
                    it.gone(pod);
                  } else if (!it.pod(pod).state().phase().isFinal()) {
                    it.exit(pod, 0);
                  }
                }
              });
    }
  }
}
