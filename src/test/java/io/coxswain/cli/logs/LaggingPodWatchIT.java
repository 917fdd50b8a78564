package io.coxswain.cli.logs;

import static io.coxswain.cli.LocalJobs.CLUSTER;
import static io.coxswain.cli.LocalJobs.run;
import static io.coxswain.cli.LocalJobs.shellJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.CommandRun;
import io.coxswain.testing.Await;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestNamespace;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Tests {@code logs -f} when it learns of a job's end before it learns of the job's pods. */
class LaggingPodWatchIT {
  @Test
  void theLogsOfPodsThatTheWatchHasNotShownArePrinted() {
    TestNamespace jobs = CLUSTER.namespace();
    jobs.submit(
        Manifests.withRunPolicy(shellJob("j", 1, "Never", "echo hello"), "{'suspend': true}"));
    try (FaultProxy proxy = new FaultProxy(CLUSTER)) {
      FaultProxy.Rule unanswered = proxy.on("/pods\\?.*watch=", (request, server) -> {});
      CompletableFuture<CommandRun> logs =
          CompletableFuture.supplyAsync(
              () -> run(jobs, "logs", "j", "-f", "--kubeconfig=" + proxy.kubeconfig()));
      unanswered.awaitHits(1);

      run(jobs, "resume", "j").exitsWith(0);

      assertThat(logs).succeedsWithin(Await.LIMIT);
      assertThat(logs.join().exitsWith(0).out()).isEqualTo("worker-0 | hello\n");
    }
  }
}
