package io.coxswain.cli.logs;

import static io.coxswain.cli.LocalJobs.CLUSTER;
import static io.coxswain.cli.LocalJobs.run;
import static io.coxswain.cli.LocalJobs.runUntilExpired;
import static io.coxswain.cli.LocalJobs.runWithServer;
import static io.coxswain.cli.LocalJobs.shellJob;
import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.CommandRun;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestNamespace;
import io.vertx.core.http.HttpClientResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** Tests {@code logs} with real processes on the local node. */
class LogsIT {
  private static final String FAILS_ONCE =
      """
      echo "attempt $COXSWAIN_ATTEMPT of $POD"
      [ $COXSWAIN_ATTEMPT = 1 ] && exit 0
      [ $POD = j-worker-0 ] && exec sleep 600
      until [ -e %s ]; do sleep 0.05; done
      echo "the last words"; exit 1
      """;

  private final TestNamespace jobs = CLUSTER.namespace();

  @TempDir Path scratch;

  @Scenario
  void theReplicasLinesAreMergedByTimeAndCannotDriveTheTerminal() {
    jobs.submit(
        shellJob(
            "j",
            2,
            "Never",
            """
            cd %s
            step() { until [ -e $1 ]; do sleep 0.05; done; sleep 0.2; echo "line $2"; touch $2; }
            touch 0
            if [ $POD = j-worker-0 ]; then step 0 1; step 2 3; else step 1 2; step 3 4; printf '1%%%%\\r\\033[2Jdone\\007\\n'; fi
            """
                .formatted(scratch)));
    jobs.await("j", JobState.SUCCEEDED);

    assertThat(run(jobs, "logs", "j").exitsWith(0).out().lines())
        .containsExactly(
            "worker-0 | line 1",
            "worker-1 | line 2",
            "worker-0 | line 3",
            "worker-1 | line 4",
            "worker-1 | done");
    assertThat(run(jobs, "logs", "j", "--replica=Worker-0", "--tail=1").exitsWith(0).out())
        .isEqualTo("worker-0 | line 3\n");
    assertThat(run(jobs, "logs", "j", "--replica=ps").exitsWith(2).err())
        .contains("the job has worker-0, worker-1");
    assertThat(run(jobs, "logs", "j", "--attempt=1").exitsWith(1).err()).contains("its last is 0");
  }

  @Scenario
  void followingGoesOnWithNewPods() throws IOException {
    followAcrossARestart("new-pods");
  }

  @Scenario
  void followingGoesOnAfterARestartInPlace() throws IOException {
    assertThat(followAcrossARestart("in-place")).isTrue();
  }

  /** Returns whether the pods were kept. */
  private boolean followAcrossARestart(String mode) throws IOException {
    Path fail = scratch.resolve("fail");
    jobs.submit(
        Manifests.with(shellJob("j", 2, "OnFailure", FAILS_ONCE.formatted(fail)), "restart", mode));
    try (CommandRun logs = run(jobs, "logs", "j", "-f")) {
      eventually(
          () ->
              assertThat(logs.out())
                  .contains("attempt 0 of j-worker-0", "attempt 0 of j-worker-1"));
      String uid = jobs.uidOf("j-worker-0");

      Files.createFile(fail);

      assertThat(logs.exitsWith(0).out().lines())
          .doesNotHaveDuplicates()
          .contains(
              "worker-1 | the last words",
              "worker-0 | attempt 1 of j-worker-0",
              "worker-1 | attempt 1 of j-worker-1");
      assertThat(logs.out())
          .containsSubsequence(
              "the last words", "==> Attempt 1, after this: Pod j-worker-1", "| attempt 1 of");
      assertThat(run(jobs, "logs", "j", "--attempt=1").exitsWith(0).out())
          .contains("attempt 1 of")
          .doesNotContain("attempt 0 of");
      return uid.equals(jobs.uidOf("j-worker-0"));
    }
  }

  @Scenario
  void followingAWideJobLosesAndRepeatsNoLine() {
    int workers = 40;
    int lines = 3_000;
    jobs.submit(shellJob("j", workers, "Never", "seq " + lines));

    Map<String, List<String>> byReplica =
        run(jobs, "logs", "j", "-f")
            .exitsWith(0)
            .out()
            .lines()
            .map(line -> line.split(" +\\| ", 2))
            .collect(
                Collectors.groupingBy(
                    parts -> parts[0], Collectors.mapping(parts -> parts[1], Collectors.toList())));

    List<String> expected = IntStream.rangeClosed(1, lines).mapToObj(Integer::toString).toList();
    assertThat(byReplica)
        .hasSize(workers)
        .allSatisfy(
            (replica, got) ->
                assertThat(got.equals(expected))
                    .as("%s has %d lines", replica, got.size())
                    .isTrue());
  }

  @Scenario
  void followingEndsWithTheJobThoughAPodRunsOn() {
    jobs.submit(
        Manifests.withRunPolicy(
            Manifests.with(
                Manifests.with(
                    shellJob(
                        "j",
                        2,
                        "Never",
                        """
                        cd %s
                        if [ $POD = j-worker-1 ]; then touch up; while echo serving; do sleep 0.2; done; fi
                        until [ -e up ]; do sleep 0.05; done; sleep 1
                        """
                            .formatted(scratch)),
                    "recovery",
                    "replica"),
                "finish-timeout",
                "0s"),
            "{'cleanPodPolicy': 'None'}"));

    assertThat(run(jobs, "logs", "j", "-f").exitsWith(0).out()).contains("worker-1 | serving");

    CLUSTER.delete(jobs.pathOf("j"));
  }

  @Scenario
  void theTailOfAJobThatWasDeletedWhileSuspendedIsThatOfItsLastRun() {
    jobs.submit(shellJob("j", 1, "Never", "echo older; echo newest; exec sleep 600"));
    eventually(() -> assertThat(run(jobs, "logs", "j").exitsWith(0).out()).contains("newest"));
    run(jobs, "suspend", "j").exitsWith(0);
    jobs.await("j", JobState.SUSPENDED);
    eventually(() -> runWithServer(jobs, "logs", "j", "--attempt=0").exitsWith(0));
    CLUSTER.delete(jobs.pathOf("j"));

    eventually(
        () ->
            assertThat(runWithServer(jobs, "logs", "j", "--tail=1").exitsWith(0).out())
                .isEqualTo("worker-0 | newest\n"));
  }

  @Scenario
  void earlierAttemptsAndDeletedJobsComeFromTheHistory() {
    String script = "echo attempt $COXSWAIN_ATTEMPT; exit $((1 - COXSWAIN_ATTEMPT))";
    jobs.submit(Manifests.with(shellJob("j", 1, "OnFailure", script), "recovery", "gang"));
    jobs.await("j", JobState.SUCCEEDED);

    eventually(
        () ->
            assertThat(runWithServer(jobs, "logs", "j").exitsWith(0).out())
                .containsSubsequence(
                    "==> Attempt 0: Pod j-worker-0",
                    "worker-0 | attempt 0\n==> Attempt 1\nworker-0 | attempt 1\n"));
    CommandRun withoutOperator = run(jobs, "logs", "j").exitsWith(0);
    assertThat(withoutOperator.out()).endsWith("worker-0 | attempt 1\n");
    assertThat(withoutOperator.err()).contains("earlier attempts are left out: no operator runs");

    runUntilExpired(
        jobs, Manifests.with(shellJob("gone", 1, "OnFailure", script), "recovery", "gang"));
    assertThat(runWithServer(jobs, "logs", "gone", "--attempt=0").exitsWith(0).out())
        .isEqualTo("worker-0 | attempt 0\n");
    assertThat(runWithServer(jobs, "logs", "gone", "-f").exitsWith(0).out())
        .containsSubsequence("| attempt 0", "| attempt 1");
    assertThat(runWithServer(jobs, "logs", "never").exitsWith(1).err())
        .contains("there is no job never", "or in its history")
        .hasLineCount(1);
  }

  @Scenario
  void aResponseThatBreaksOffInMidLineIsResumed() {
    jobs.submit(shellJob("j", 1, "Never", "for n in $(seq 20); do echo line $n; sleep 0.01; done"));
    jobs.await("j", JobState.SUCCEEDED);
    try (FaultProxy proxy = new FaultProxy(CLUSTER)) {
      FaultProxy.Rule cut =
          proxy.on(
              "/log",
              1,
              (request, server) ->
                  server
                      .forward()
                      .compose(HttpClientResponse::body)
                      .compose(
                          log ->
                              request
                                  .response()
                                  .setChunked(true)
                                  .write(log.slice(0, log.toString().indexOf("line 10") + 2)))
                      .onComplete(unused -> request.connection().close()));

      CommandRun logs = run(jobs, "logs", "j", "--kubeconfig=" + proxy.kubeconfig()).exitsWith(0);

      assertThat(cut.hits()).hasSize(1);
      assertThat(logs.out().lines())
          .isEqualTo(IntStream.rangeClosed(1, 20).mapToObj(n -> "worker-0 | line " + n).toList());
    }
  }

  @Scenario
  void aNodeThatDoesNotAnswerHoldsUpNoOtherReplica() {
    jobs.submit(shellJob("j", 2, "Never", "echo hello; sleep 1"));
    jobs.await("j", JobState.SUCCEEDED);
    try (FaultProxy proxy = new FaultProxy(CLUSTER)) {
      proxy.on("worker-0/log", FaultProxy.Fault.answer(500, "no route to host"));

      CommandRun logs = run(jobs, "logs", "j", "--kubeconfig=" + proxy.kubeconfig()).exitsWith(1);

      assertThat(logs.out()).isEqualTo("worker-1 | hello\n");
      assertThat(logs.err())
          .contains("cannot read the log of worker-0: no route to host")
          .hasLineCount(1);
    }
  }

  @Scenario
  void aUserWhoMayNotReadLogsIsToldSo() {
    jobs.submit(shellJob("j", 1, "Never", "echo secret"));
    jobs.await("j", JobState.SUCCEEDED);
    Path reader = CLUSTER.kubeconfig(CLUSTER.address(), jobs.account("reader"));
    jobs.grant(
        "reader",
        "[{'apiGroups': ['', 'kubeflow.org'], 'resources': ['pods', 'tfjobs'], 'verbs': ['list',"
            + " 'watch']}]");
    jobs.awaitRight("reader", "list", true);

    CommandRun logs = run(jobs, "logs", "j", "--kubeconfig=" + reader).exitsWith(1);

    assertThat(logs.out()).isEmpty();
    assertThat(logs.err()).contains("pods/log").hasLineCount(1);
  }
}
