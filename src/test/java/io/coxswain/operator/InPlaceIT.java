package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.Labels;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import tools.jackson.databind.node.ObjectNode;

/** What the API server makes of the requests that restart a gang in place. */
class InPlaceIT {
  private static ObjectNode inPlace() {
    ObjectNode job = Manifests.with(Manifests.tfJob("j", 2, "ExitCode"), "restart", "in-place");
    job.withObject("/spec/tfReplicaSpecs/Worker/template/spec/containers/0")
        .putArray("command")
        .add("train");
    return job;
  }

  private static String commandOf(TestNamespace jobs, String pod) {
    return Json.text(jobs.pod(pod).at("/metadata/annotations"), Labels.WRAPPER_COMMAND);
  }

  @Scenario
  void aCommandThatLandsAfterAnotherChangesNothing() {
    try (OperatorFixture fixture = OperatorFixture.start("")) {
      TestNamespace jobs = fixture.jobs;
      fixture.proxy.on(
          "^PATCH .*/pods/j-worker-0",
          (request, server) -> {
            jobs.cluster()
                .patch(
                    jobs.core("pods/j-worker-0"),
                    Manifests.json(
                        "{'metadata': {'annotations': {'%s': 'wait 1 0 0'}}}",
                        Labels.WRAPPER_COMMAND));
            server.relay();
          });
      jobs.submit(inPlace());
      jobs.awaitPods("j", 2);

      jobs.run("j-worker-1");
      eventually(() -> assertThat(commandOf(jobs, "j-worker-1")).isEqualTo("start 0 0 0"));
      jobs.run("j-worker-0");

      eventually(
          () -> assertThat(jobs.events("j")).anyMatch(event -> event.contains("FailedUpdatePod")));
      assertThat(commandOf(jobs, "j-worker-0")).isEqualTo("wait 1 0 0");
    }
  }

  @Scenario
  void aKatibTrialGetsNewPods() {
    try (OperatorFixture fixture = OperatorFixture.start("")) {
      ObjectNode job = inPlace();
      job.withArray("/metadata/ownerReferences")
          .add(
              Manifests.json(
                  "{'apiVersion': 'kubeflow.org/v1beta1', 'kind': 'Trial', 'name': 't', 'uid':"
                      + " 'u'}"));

      fixture.jobs.start(job, 2);

      assertThat(commandOf(fixture.jobs, "j-worker-0")).isEmpty();
      assertThat(fixture.jobs.status("j").recovery().warnings())
          .singleElement()
          .asString()
          .contains("Katib");
    }
  }
}
