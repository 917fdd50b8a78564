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
    JobScenario scene = workers(-1, "Never").submit();

    assertThat(scene.conditions()).isEqualTo("Created Failed");
    assertThat(scene.cause())
        .contains("spec.tfReplicaSpecs.Worker.replicas", "-1", "use 0 or more");
    assertThat(scene.actions()).isEmpty();
  }

  @Test
  void aBadEditLeavesThePodsAloneAndDefersVerdictsUntilItIsFixed() {
    JobScenario scene =
        workers(3, "ExitCode").alone().start().edit(job -> job.role("Worker", "replicas", -1));
    int actions = scene.actions().size();

    scene.exit("worker-1", 137).vanish(POD, "j-worker-2").after("1h");
    assertThat(scene.actions()).hasSize(actions);
    assertThat(scene.cause()).contains("invalid", "left alone");
    assertThat(scene.events()).containsExactly("InvalidSpec");

    assertThat(scene.edit(job -> job.role("Worker", "replicas", 3)).runAll().counts("Worker"))
        .isEqualTo("3/0/0");
    assertThat(scene.ledger().retries()).isEqualTo(1);
  }

  @Test
  void aBadEditNeverFailsAStartedJob() {
    JobScenario scene =
        workers(2, "Never")
            .runPolicy("backoffLimit", 1)
            .start()
            .kubelet("worker-0", pod -> pod.restartedInPlace(1));

    scene
        .edit(job -> job.role("Worker", "restartPolicy", "'OnFailure'").setting("recovery", "all"))
        .exit("worker-1", 1);

    assertThat(scene.state()).isEqualTo(RUNNING);
    assertThat(scene.exit("worker-0", 0).after("1h").state()).isEqualTo(RUNNING);
  }

  @Test
  void aJobCanSucceedAfterABadEdit() {
    JobScenario scene = workers(2, "Never").start().edit(job -> job.setting("recovery", "all"));

    assertThat(scene.exit("worker-0", 0).exit("worker-1", 0).state()).isEqualTo(SUCCEEDED);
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

    JobScenario scene = new JobScenario(job).appear(POD, pod, "job-uid").runAll();

    assertThat(scene.created("worker-0")).isZero();
    assertThat(scene.names(SERVICE)).containsExactly("j-worker-0");
    assertThat(scene.status().startTime()).isEqualTo("2025-12-31T00:00:00Z");
    assertThat(scene.exit("worker-0", 0).state()).isEqualTo(SUCCEEDED);
  }

  /** Seeded stories of mishaps. A job that outlives them must still be able to finish. */
  @ParameterizedTest
  @ValueSource(strings = {"replica", "gang"})
  void whateverHappensAJobKeepsItsPromises(String recovery) {
    for (int seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      String policy = List.of("Never", "ExitCode", "OnFailure").get(seed % 3);
      JobScenario scene =
          workers(3, policy)
              .role("PS", 1, policy)
              .setting("recovery", recovery)
              .runPolicy("backoffLimit", 4)
              .spec("successPolicy", "'AllWorkers'")
              .setting("start-order", seed % 2 == 0 ? "PS" : "none")
              .start();

      for (int step = 0; step < 30 && !scene.state().isFinal(); step++) {
        scene.unseen(
            it -> {
              do {
                mishap(it, random);
              } while (random.nextBoolean());
            });
        assertPromises(scene, "seed " + seed + ", step " + step);
      }

      mend(scene);
      assertThat(scene.state()).as("seed %d: %s", seed, scene.cause()).isIn(SUCCEEDED, FAILED);
    }
  }

  private static void assertPromises(JobScenario scene, String story) {
    int writes = scene.writes();
    assertThat(scene.settle().writes()).as(story).isEqualTo(writes);
    assertThat(scene.ledger().retries()).as(story).isBetween(0, 4);
    assertThat(scene.conditions()).as(story).endsWith(scene.state().condition());
    assertThat(scene.status().completionTime() != null)
        .as(story)
        .isEqualTo(scene.state().isFinal());
    if (scene.job().isGang()) {
      assertThat(
              scene.pods().stream().map(pod -> scene.pod(pod).incarnation().attempt()).distinct())
          .as(story)
          .hasSizeLessThan(2);
    }
  }

  private static void mishap(JobScenario scene, Random random) {
    List<String> pods = scene.pods();
    String pod = pods.isEmpty() ? "" : pods.get(random.nextInt(pods.size()));
    boolean live = !pod.isEmpty() && !scene.pod(pod).state().phase().isFinal();
    switch (random.nextInt(live ? 12 : 5)) {
      case 0 -> scene.after(random.nextInt(100) + "s");
      case 1, 2 -> scene.runAll();
      case 3 -> scene.edit(job -> job.role("Worker", "replicas", random.nextInt(5)));
      case 4 -> scene.edit(job -> job.runPolicy("suspend", random.nextInt(3) == 0));
      case 5 -> scene.exit(pod, List.of(0, 0, 137, 137, 1).get(random.nextInt(5)));
      case 6 -> scene.evict(pod);
      case 7 -> scene.gone(pod);
      case 8 -> scene.vanish(POD, "j-" + pod);
      case 9 -> scene.nodeDown(pod);
      case 10 -> scene.kubelet(pod, PodStateBuilder::evictedForPressure);
      default -> scene.slowToStop(pod);
    }
  }

  private static void mend(JobScenario scene) {
    scene.edit(job -> job.role("Worker", "replicas", 4).runPolicy("suspend", false));
    List.of("ps-0", "worker-0", "worker-1", "worker-2", "worker-3").forEach(scene::nodeUp);
    for (int round = 0; round < 4; round++) {
      scene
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
