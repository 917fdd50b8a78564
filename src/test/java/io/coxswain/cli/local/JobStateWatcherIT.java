package io.coxswain.cli.local;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.tfJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.JobId;
import io.coxswain.model.status.FailureLog;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.coxswain.view.SampleJobs;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Stores statuses and logs in the order in which the operator does, and checks what is printed. */
class JobStateWatcherIT {
  private final TestNamespace jobs = TestCluster.shared().namespace();
  private final List<String> printed = new CopyOnWriteArrayList<>();

  @Test
  @SuppressWarnings("try") // The watcher is only started and stopped.
  void eachErrorFollowsTheLineOfItsRestartOrFailure() {
    JobId id =
        new JobId(
            jobs.kind(), jobs.name(), "j", ApiPaths.uidOf(jobs.submit(tfJob("j", 2, "OnFailure"))));
    String title = "TFJob " + jobs.name() + "/j ";
    try (KubernetesClient client = jobs.cluster().plane().connect();
        JobStateWatcher watcher =
            JobStateWatcher.start(client, List.of(jobs.kind()), this::print)) {
      storeStatus(JobState.RUNNING);
      ObjectNode log =
          Manifests.json(
              "{'apiVersion': 'coxswain.io/v1', 'kind': 'FailureLog', 'metadata': {'name': '%s',"
                  + " 'ownerReferences': [{'apiVersion': 'kubeflow.org/v1', 'kind': 'TFJob',"
                  + " 'name': 'j', 'uid': '%s'}]}}",
              FailureLog.nameOf(id), id.uid());
      log.putArray("first")
          .addPOJO(SampleJobs.keyError("j-worker-1", 0, true, jobs.name() + " first"));
      jobs.cluster().post(ApiPaths.collection(FailureLog.KIND, jobs.name()), log);
      eventually(() -> assertThat(printed).hasSize(3));

      log.putArray("latest")
          .addPOJO(SampleJobs.keyError("j-worker-0", 0, true, jobs.name() + " last"));
      jobs.cluster()
          .patch(ApiPaths.object(FailureLog.KIND, jobs.name(), FailureLog.nameOf(id)), log);
      storeStatus(JobState.FAILED);

      eventually(
          () ->
              assertThat(printed)
                  .map(text -> text.lines().findFirst().orElseThrow())
                  .containsExactly(
                      title
                          + "restarts a container: Pod j-worker-1 failed: KeyError at train.py:43",
                      title + "Running: The cause",
                      "Error in pod j-worker-1: KeyError at train.py:43",
                      title + "Failed: The cause",
                      "Error in pod j-worker-0: KeyError at train.py:43"));
    }
  }

  /** The watcher sees every namespace, and other tests share the cluster. */
  private void print(String text) {
    if (text.contains(jobs.name() + "/") || text.contains(jobs.name() + " ")) {
      printed.add(text);
    }
  }

  private void storeStatus(JobState state) {
    ObjectNode patch =
        Json.object().putPOJO("status", SampleJobs.restartedInPlace(state, 1).status());
    jobs.cluster().patch(jobs.pathOf("j") + "/status", patch);
  }
}
