package io.coxswain.cli.control;

import static io.coxswain.cli.LocalJobs.CLUSTER;
import static io.coxswain.cli.LocalJobs.deleteOnceRecorded;
import static io.coxswain.cli.LocalJobs.run;
import static io.coxswain.cli.LocalJobs.runUntilExpired;
import static io.coxswain.cli.LocalJobs.runWithServer;
import static io.coxswain.cli.LocalJobs.shellJob;
import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.CommandRun;
import io.coxswain.fixture.SampleRuntime;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestNamespace;
import tools.jackson.databind.node.ObjectNode;

/** Tests the commands that change a job or wait for it, with real processes on the local node. */
class ControlIT {
  private static final String ARGUMENT =
      "spec.tfReplicaSpecs.*.template.spec.containers[tensorflow].args[0]";
  private static final String REPORTS_ITS_ARGUMENT = "echo $1 > /dev/termination-log";

  private final TestNamespace jobs = CLUSTER.namespace();

  @Scenario
  void aJobIsSuspendedResumedAndRestartedForFree() {
    jobs.submit(
        Manifests.withRunPolicy(
            shellJob("j", 2, "Never", "exec sleep 600"), "{'backoffLimit': 0}"));
    jobs.await("j", JobState.RUNNING);

    assertThat(run(jobs, "suspend", "j").exitsWith(0).out()).endsWith("/j was suspended\n");
    jobs.await("j", JobState.SUSPENDED);
    assertThat(run(jobs, "suspend", "j").exitsWith(0).out()).contains("is suspended already");
    assertThat(run(jobs, "restart", "j").exitsWith(1).err()).contains("is suspended");
    run(jobs, "resume", "tfjob/j").exitsWith(0);
    jobs.await("j", JobState.RUNNING);
    String pod = jobs.uidOf("j-worker-0");

    assertThat(run(jobs, "restart", "j").exitsWith(0).out()).contains("attempt 2");

    jobs.awaitReplacement("j-worker-0", pod);
    RecoveryStatus recovery = jobs.await("j", JobState.RUNNING).recovery();
    assertThat(recovery.attempt().number()).isEqualTo(2);
    assertThat(recovery.retries()).isZero();
    assertThat(recovery.warnings()).isEmpty();
    assertThat(recovery.suspensions()).singleElement().matches(each -> each.resumeTime() != null);
    assertThat(run(jobs, "wait", "j", "--timeout=1s").exitsWith(4).err()).contains("has not ended");
    CLUSTER.delete(jobs.pathOf("j"));
  }

  @Scenario
  void theCommandsActOnATrainJob() {
    TestNamespace trainJobs = jobs.of("TrainJob");
    String api = "trainer.kubeflow.org/v1alpha1";
    CLUSTER.post(
        "/apis/" + api + "/namespaces/" + jobs.name() + "/trainingruntimes",
        Manifests.json(
            "{'apiVersion': '%s', 'kind': 'TrainingRuntime', 'metadata': {'name': 'rt'}, 'spec':"
                + " %s}",
            api, SampleRuntime.torch().spec()));
    trainJobs.submit(
        Manifests.json(
            "{'apiVersion': '%s', 'kind': 'TrainJob', 'metadata': {'name': 'j'}, 'spec':"
                + " {'suspend': true, 'runtimeRef': {'kind': 'TrainingRuntime', 'name': 'rt'},"
                + " 'trainer': {'numNodes': 2, 'command': ['sh', '-c', 'echo $0 $PET_NODE_RANK |"
                + " tee /dev/termination-log'], 'args': ['first']}}}",
            api));
    trainJobs.await("j", JobState.SUSPENDED);

    run(jobs, "resume", "j").exitsWith(0);
    run(jobs, "wait", "trainjob/j").exitsWith(0);
    String copy =
        run(jobs, "rerun", "j", "--set=spec.trainer.args[0]=second").exitsWith(0).out().strip();
    run(jobs, "wait", copy).exitsWith(0);

    assertThat(run(jobs, "logs", copy, "--replica=node").exitsWith(0).out())
        .contains("node-0-0 | second 0", "node-0-1 | second 1");
    deleteOnceRecorded(trainJobs, "j");
    eventually(
        () ->
            assertThat(runWithServer(jobs, "logs", "j", "--replica=node-0-1").exitsWith(0).out())
                .contains("node-0-1 | first 1")
                .doesNotContain("first 0"));
  }

  @Scenario
  void whatCannotBeChangedIsRefusedInOneLine() {
    ObjectNode queued =
        Manifests.withRunPolicy(shellJob("queued", 1, "Never", "true"), "{'suspend': true}");
    queued.withObject("/metadata/labels").put("kueue.x-k8s.io/queue-name", "research");
    jobs.submit(queued);
    jobs.submit(shellJob("done", 1, "Never", "true"));
    jobs.await("done", JobState.SUCCEEDED);

    assertThat(run(jobs, "resume", "queued").exitsWith(1).err()).contains("Kueue").hasLineCount(1);
    assertThat(run(jobs, "restart", "done").exitsWith(1).err()).contains("use rerun");
    assertThat(run(jobs, "suspend", "absent").exitsWith(1).err())
        .contains("there is no job absent");
    assertThat(run(jobs, "suspend", "done", "--context=other").exitsWith(1).err())
        .contains("no context \"other\"");
    assertThat(run(jobs, "suspend", "A/B").exitsWith(2).err()).contains("JOB cannot be");
  }

  @Scenario
  void waitIsQuietAndKnowsTheOutcomeOfAJobThatHasExpired() {
    jobs.submit(
        Manifests.withRunPolicy(
            shellJob("slow", 1, "Never", "sleep 3"), "{'ttlSecondsAfterFinished': 0}"));
    assertThat(runWithServer(jobs, "wait", "slow").exitsWith(0).out()).isEmpty();

    runUntilExpired(jobs, shellJob("j", 1, "Never", "true"));
    assertThat(runWithServer(jobs, "wait", "j").exitsWith(0).err())
        .contains("found in the history");
    runUntilExpired(jobs, shellJob("j", 1, "Never", "exit 7"));
    assertThat(runWithServer(jobs, "wait", "j").exitsWith(3).err()).contains("exit code 7");
    assertThat(run(jobs, "wait", "j").exitsWith(1).err()).contains("there is no job j", "--server");
  }

  @Scenario
  void waitAsksTheHistoryAboutAJobThatExpiredWhileItsWatchWasDown() {
    jobs.submit(
        Manifests.withRunPolicy(
            shellJob("j", 1, "Never", "true"), "{'suspend': true, 'ttlSecondsAfterFinished': 0}"));
    try (FaultProxy proxy = new FaultProxy(CLUSTER)) {
      FaultProxy.Rule watches = proxy.on("watch=true", FaultProxy.Fault.answer(410, "too old"));
      try (CommandRun wait =
          runWithServer(jobs, "wait", "tfjob/j", "--kubeconfig=" + proxy.kubeconfig())) {
        watches.awaitHits(1);
        FaultProxy.Rule lists = proxy.on("tfjobs", FaultProxy.Fault.answer(503, "down"));
        run(jobs, "resume", "j").exitsWith(0);
        eventually(() -> assertThat(jobs.job("j").isMissingNode()).isTrue());

        lists.lift();

        wait.exitsWith(0);
      }
    }
  }

  @Scenario
  void aLiveJobIsRerunWithAChange() {
    jobs.submit(
        Manifests.withRunPolicy(
            shellJob("j", 1, "Never", REPORTS_ITS_ARGUMENT), "{'suspend': true}"));

    String name = run(jobs, "rerun", "j", "--set", ARGUMENT + "=0.10").exitsWith(0).out().strip();

    run(jobs, "wait", name).exitsWith(0);
    assertThat(run(jobs, "status", name).exitsWith(0).out()).containsPattern("Result +0.10\n");
    assertThat(run(jobs, "rerun", "j", "--set=spec.runPolicy.backofLimit=1").exitsWith(1).err())
        .contains("unknown field", "backofLimit");
    assertThat(
            run(jobs, "rerun", "j", "--set=metadata.annotations[coxswain.io/recovery]=often")
                .exitsWith(2)
                .err())
        .contains("would be invalid");
    assertThat(run(jobs, "rerun", "j", "--name=dry", "--dry-run").exitsWith(0).out())
        .contains("\"dry\"");
    assertThat(jobs.job("dry").isMissingNode()).isTrue();
  }

  @Scenario
  void aDeletedJobIsRerunAndItsUidChoosesAmongThoseOfOneName() {
    String older = runUntilExpired(jobs, shellJob("j", 1, "Never", "echo older"));
    runUntilExpired(jobs, shellJob("j", 1, "Never", "echo newer"));

    assertThat(runWithServer(jobs, "rerun", "j", "--dry-run").exitsWith(0).out())
        .contains("echo newer");
    runWithServer(
            jobs,
            "rerun",
            "j",
            "--uid",
            older,
            "--name=again",
            "--set=spec.runPolicy.ttlSecondsAfterFinished=null")
        .exitsWith(0);

    assertThat(run(jobs, "logs", "again", "-f").exitsWith(0).out()).isEqualTo("worker-0 | older\n");
    assertThat(runWithServer(jobs, "history").exitsWith(0).out()).contains("UID", older);
  }
}
