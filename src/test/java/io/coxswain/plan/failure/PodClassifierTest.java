package io.coxswain.plan.failure;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.ChildKind.POD;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.RESTARTING;
import static io.coxswain.model.status.JobState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.PodStateBuilder;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.observed.PodState.Phase;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PodClassifierTest {
  /** What becomes of a job with one Worker. */
  enum Fate {
    GOES_ON,
    SUCCEEDS,
    FAILS,
    RETRIED,
    REPLACED_FREE
  }

  static Fate fateOf(JobScenario scenario) {
    return switch (scenario.state()) {
      case SUCCEEDED -> Fate.SUCCEEDS;
      case FAILED -> Fate.FAILS;
      case RESTARTING -> scenario.recovery().retries() > 0 ? Fate.RETRIED : Fate.REPLACED_FREE;
      default -> Fate.GOES_ON;
    };
  }

  /** Pods as real kubelets show them, with their fates under Never and under ExitCode. */
  static Stream<Arguments> shapes() {
    return Stream.of(
        shape("exit 0", pod -> pod.exit(0), Fate.SUCCEEDS, Fate.SUCCEEDS),
        shape("exit 1", pod -> pod.exit(1), Fate.FAILS, Fate.FAILS),
        shape("exit 127", pod -> pod.exit(127), Fate.FAILS, Fate.FAILS),
        shape("no such command", pod -> pod.exit(128, "StartError", ""), Fate.FAILS, Fate.RETRIED),
        shape("SIGKILL", pod -> pod.exit(137), Fate.FAILS, Fate.RETRIED),
        shape("out of memory", pod -> pod.exit(137, "OOMKilled", ""), Fate.FAILS, Fate.RETRIED),
        shape("a child's OOM, then 1", pod -> pod.exit(1, "OOMKilled", ""), Fate.FAILS, Fate.FAILS),
        shape(
            "a child's OOM, then 0", pod -> pod.exit(0, "OOMKilled", ""), Fate.FAILS, Fate.RETRIED),
        shape(
            "over its storage limit",
            pod -> pod.exit(143).failedFor("Evicted", "Pod ephemeral local storage usage exceeds"),
            Fate.FAILS,
            Fate.RETRIED),
        shape(
            "past its own deadline",
            pod -> pod.exit(143).failedFor("DeadlineExceeded", ""),
            Fate.FAILS,
            Fate.RETRIED),
        shape(
            "past its own deadline, with 0",
            pod -> pod.exit(0).failedFor("DeadlineExceeded", ""),
            Fate.FAILS,
            Fate.RETRIED),
        shape(
            "refused by the kubelet",
            pod -> pod.failedFor("OutOfcpu", ""),
            Fate.REPLACED_FREE,
            Fate.REPLACED_FREE),
        shape(
            "no healthy device",
            pod -> pod.failedFor("UnexpectedAdmissionError", ""),
            Fate.REPLACED_FREE,
            Fate.REPLACED_FREE),
        shape(
            "refused for a reason yet to be invented",
            pod -> pod.failedFor("Novel", "Pod was rejected: no"),
            Fate.REPLACED_FREE,
            Fate.REPLACED_FREE),
        shape(
            "found dead after a reboot",
            pod -> pod.exit(255, "Unknown", ""),
            Fate.REPLACED_FREE,
            Fate.REPLACED_FREE),
        shape(
            "not found after a reboot",
            pod -> pod.exit(137, "ContainerStatusUnknown", ""),
            Fate.REPLACED_FREE,
            Fate.REPLACED_FREE),
        shape(
            "init container failed",
            pod -> pod.initEnds("fetch", 1).waiting("PodInitializing", "").phase(Phase.FAILED),
            Fate.FAILS,
            Fate.RETRIED),
        shape("no image", pod -> pod.waiting("ErrImagePull", ""), Fate.GOES_ON, Fate.GOES_ON),
        shape(
            "injected sidecar outlives 0",
            pod -> pod.running().sidecar("proxy").mainEnds(0),
            Fate.SUCCEEDS,
            Fate.SUCCEEDS),
        shape(
            "injected sidecar outlives 3",
            pod -> pod.running().sidecar("proxy").mainEnds(3),
            Fate.FAILS,
            Fate.FAILS),
        shape(
            "injected sidecar fails",
            pod -> pod.exit(0).sidecarEnds("proxy", 1).phase(Phase.FAILED),
            Fate.SUCCEEDS,
            Fate.SUCCEEDS),
        shape(
            "native sidecar lingers",
            pod -> pod.running().initRuns("proxy").mainEnds(0),
            Fate.SUCCEEDS,
            Fate.SUCCEEDS),
        shape(
            "native sidecar killed",
            pod -> pod.initEnds("proxy", 137).exit(0),
            Fate.SUCCEEDS,
            Fate.SUCCEEDS),
        shape(
            "node pressure",
            pod -> pod.exit(137).evictedForPressure(),
            Fate.REPLACED_FREE,
            Fate.REPLACED_FREE),
        shape(
            "refused for node pressure",
            pod ->
                pod.failedFor(
                    "Evicted", "Pod was rejected: The node had condition: [DiskPressure]."),
            Fate.REPLACED_FREE,
            Fate.REPLACED_FREE),
        shape(
            "node deleted",
            pod -> pod.running().phase(Phase.FAILED).marked("DeletionByPodGC"),
            Fate.REPLACED_FREE,
            Fate.REPLACED_FREE),
        shape(
            "node unreachable",
            pod -> pod.running().notReady().marked("DeletionByTaintManager"),
            Fate.REPLACED_FREE,
            Fate.REPLACED_FREE),
        shape(
            "a mark with no time",
            pod -> pod.exit(0).marked("PreemptionByScheduler", null),
            Fate.REPLACED_FREE,
            Fate.REPLACED_FREE));
  }

  private static Arguments shape(
      String name, UnaryOperator<PodStateBuilder> shape, Fate never, Fate exitCode) {
    return arguments(name, shape, never, exitCode);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("shapes")
  void aPodIsJudgedByItsShape(
      String name, UnaryOperator<PodStateBuilder> shape, Fate never, Fate exitCode) {
    assertThat(fateOf(workers(1, "Never").submit().kubelet("worker-0", shape))).isEqualTo(never);
    assertThat(fateOf(workers(1, "ExitCode").submit().kubelet("worker-0", shape)))
        .isEqualTo(exitCode);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          OnFailure | 1 | GOES_ON
          OnFailure | 0 | SUCCEEDS
          Always    | 1 | GOES_ON
          Always    | 0 | GOES_ON
          """)
  void anExitThatTheKubeletWillRestartDecidesNothing(String policy, int code, Fate fate) {
    JobScenario scenario =
        workers(1, policy).start().kubelet("worker-0", pod -> pod.mainEnds(code));

    assertThat(fateOf(scenario.after("1m"))).isEqualTo(fate);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TFJob      | Worker | OnFailure
          TFJob      | Worker | Always
          XGBoostJob | Master | OnFailure
          """)
  void aFailedPodIsRetriedWhereTheKubeletWouldHaveRestartedIt(
      String kind, String role, String policy) {
    JobScenario scenario = job(kind).role(role, 1, policy).start();

    assertThat(fateOf(scenario.exit(scenario.pods().get(0), 1))).isEqualTo(Fate.RETRIED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Never     | OnFailure | In    | 1  | GOES_ON
          Never     | Always    | In    | 0  | GOES_ON
          Never     | Never     | In    | 42 | GOES_ON
          Never     | Never     | In    | 1  | FAILS
          Never     | Never     | NotIn | 1  | GOES_ON
          Never     | Never     | NotIn | 42 | FAILS
          OnFailure | Never     | In    | 1  | RETRIED
          Always    | Never     | In    | 0  | SUCCEEDS
          """)
  void aContainersOwnPolicyAndRulesSayWhetherTheKubeletRestartsIt(
      String ofRole, String own, String operator, int code, Fate fate) {
    String container =
        "[{'name': 'tensorflow', 'image': 'a', 'restartPolicy': '%s', 'restartPolicyRules':"
            + " [{'action': 'Restart', 'exitCodes': {'operator': '%s', 'values': [42]}}]}]";
    JobScenario scenario =
        workers(1, ofRole).pod("Worker", "containers", container.formatted(own, operator)).start();

    assertThat(fateOf(scenario.kubelet("worker-0", pod -> pod.mainEnds(code)).after("1m")))
        .isEqualTo(fate);
  }

  @Test
  void aSidecarOfTheTemplateIsWaitedForOnlyIfTheMainContainerSucceeds() {
    assertThat(fateOf(withSidecar().kubelet("worker-0", pod -> pod.mainEnds(1))))
        .isEqualTo(Fate.FAILS);

    JobScenario done = withSidecar().kubelet("worker-0", pod -> pod.mainEnds(0)).after("1h");
    assertThat(fateOf(done)).isEqualTo(Fate.GOES_ON);
    done.kubelet("worker-0", pod -> pod.sidecarEnds("upload", 0).phase(Phase.SUCCEEDED));
    assertThat(fateOf(done)).isEqualTo(Fate.SUCCEEDS);
  }

  @Test
  void aSidecarOfTheTemplateThatFailsIsPermanentAndNamed() {
    JobScenario scenario =
        withSidecar()
            .kubelet("worker-0", pod -> pod.exit(0).sidecarEnds("upload", 137).phase(Phase.FAILED));

    assertThat(scenario.state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("container upload had exit code 137");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1   | RETRIED
          43  | RETRIED
          45  | FAILS
          137 | RETRIED
          139 | FAILS
          44  | FAILS
          """)
  void theListsOverrideTheSplitAt128AndFatalWinsATie(int code, Fate fate) {
    SampleJob job =
        workers(1, "ExitCode")
            .setting("retry-exit-codes", "1,42-44")
            .setting("fatal-exit-codes", "44,139");

    assertThat(fateOf(job.start().exit("worker-0", code))).isEqualTo(fate);
  }

  @Test
  void aJobsOwnListOutranksTheAdministrators() {
    SampleJob job =
        workers(1, "ExitCode")
            .byDefault("fatal-exit-codes", "137")
            .setting("retry-exit-codes", "137");

    assertThat(fateOf(job.start().exit("worker-0", 137))).isEqualTo(Fate.RETRIED);
  }

  @Test
  void theListsApplyOnlyUnderExitCode() {
    SampleJob job = workers(1, "Never").setting("retry-exit-codes", "1");

    assertThat(fateOf(job.start().exit("worker-0", 1))).isEqualTo(Fate.FAILS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Never     | FAILS
          ExitCode  | RETRIED
          OnFailure | RETRIED
          """)
  void onDisruptionFailLeavesADisruptionToTheRestartPolicy(String policy, Fate fate) {
    JobScenario evicted = workers(1, policy).setting("on-disruption", "fail").start();
    JobScenario vanished = workers(1, policy).setting("on-disruption", "fail").start();

    assertThat(fateOf(evicted.evict("worker-0"))).isEqualTo(fate);
    assertThat(fateOf(vanished.vanish(POD, "j-worker-0"))).isEqualTo(fate);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          137 | OOMKilled  | password                             | exit code 137 (OOMKilled)
          0   | OOMKilled  | password                             | exit code 137 (OOMKilled)
          139 | Error      | password                             | exit code 139 (SIGSEGV)
          1   | Error      | password                             | exit code 1 (Error)
          128 | StartError | exec: py: executable file not found  | exit code 128 (StartError): its command, or a path that it needs, was not found
          128 | StartError | invalid variable KEY=password        | exit code 128 (StartError): the container runtime could not start it, and the pod's status says why
          """)
  void aFailureNamesThePodItsNodeTheCodeAndTheReasonButQuotesNothing(
      int code, String reason, String message, String words) {
    JobScenario scenario =
        workers(1, "Never").start().kubelet("worker-0", pod -> pod.exit(code, reason, message));

    assertThat(scenario.cause()).isEqualTo("Pod j-worker-0 on node node-worker-0 failed: " + words);
    assertThat(scenario.pods()).contains("worker-0");
  }

  private static JobScenario withSidecar() {
    return workers(1, "ExitCode")
        .pod(
            "Worker",
            "containers",
            "[{'name': 'tensorflow', 'image': 'a'}, {'name': 'upload', 'image': 'b'}]")
        .start()
        .kubelet("worker-0", pod -> pod.sidecar("upload"));
  }
}
