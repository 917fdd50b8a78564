package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.role;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.withRunPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.ChildKind;
import io.coxswain.model.status.JobCondition;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Starts Coxswain with the flags of Kubeflow's operator, among the jobs that it left behind. */
class MigrationIT {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final TestNamespace NS = CLUSTER.namespace();
  private static final TestNamespace TORCH = NS.of("PyTorchJob");
  private static final Instant THEN = Instant.parse(KubeflowLayout.THEN);

  private static Map<String, JsonNode> pods;
  private static Map<String, JsonNode> services;
  private static String autoscaler;
  private static JsonNode finished;
  private static CoxswainProcess operator;

  @BeforeAll
  static void takeOver() {
    ObjectNode running = tfJob("running", 2, "Never");
    running.withObject("/spec/tfReplicaSpecs").set("PS", role("tensorflow", 1, "Never"));
    new KubeflowLayout(NS, running)
        .replica("ps", 0, "Never")
        .replica("worker", 0, "Never")
        .replica("worker", 1, "Never")
        .status("{'PS': {'active': 1}, 'Worker': {'active': 2}}", "Running=True");
    twoWorkers(tfJob("half", 2, "Never"))
        .status("{'Worker': {'active': 1, 'succeeded': 1}}", "Running=True");
    NS.exit("half-worker-1", 0);
    twoWorkers(tfJob("unlucky", 2, "ExitCode")).status("{'Worker': {'active': 2}}", "Running=True");
    NS.exit("unlucky-worker-1", 137);
    twoWorkers(tfJob("finished", 2, "Never"))
        .status("{'Worker': {'succeeded': 2}}", "Running=False", "Succeeded=True");
    NS.exit("finished-worker-0", 0);
    new KubeflowLayout(
            NS, withRunPolicy(tfJob("expired", 1, "ExitCode"), "{'ttlSecondsAfterFinished': 60}"))
        .status("{'Worker': {'failed': 1}}", "Failed=True");
    new KubeflowLayout(NS, withRunPolicy(tfJob("queued", 1, "Never"), "{'suspend': true}"))
        .status("{'Worker': {}}", "Suspended=True");
    new KubeflowLayout(NS, elasticJob())
        .replica("worker", 0, "OnFailure")
        .autoscaler(3)
        .status("{'Worker': {'active': 1}}", "Running=True");

    pods = NS.list(NS.core("pods"));
    services = NS.list(NS.core("services"));
    autoscaler = ApiPaths.uidOf(autoscaler());
    finished = NS.job("finished");
    operator =
        CoxswainProcess.launch(
            CLUSTER.kubeconfig(),
            "run",
            "-namespace",
            NS.name(),
            "--leader-elect",
            "--enable-scheme=tfjob",
            "--enable-scheme",
            "pytorchjob",
            "--metrics-bind-address=127.0.0.1:0",
            // New jobs would have one Service, but these jobs' pods know each other by theirs.
            "--defaults-service=shared");
    operator.awaitLog("Serving ");
    List.of("running", "half", "unlucky", "queued").forEach(job -> awaitAdoption(NS, job));
    awaitAdoption(TORCH, "elastic");
  }

  @AfterAll
  static void nothingElseWasTouched() {
    operator.close();
    assertThat(operator.log()).doesNotContain("ERROR");
    pods.remove("unlucky-worker-1");
    assertThat(pods)
        .hasSize(9)
        .allSatisfy(
            (name, pod) -> assertThat(NS.uidOf(name)).as(name).isEqualTo(ApiPaths.uidOf(pod)));
    assertThat(NS.list(NS.core("services"))).containsAllEntriesOf(services);
    assertThat(NS.job("finished")).isEqualTo(finished);
  }

  @Test
  void aRunningJobKeepsItsTimesAndRunsToItsEnd() {
    JobStatus status = NS.await("running", JobState.RUNNING);
    assertThat(status.startTime()).isEqualTo(THEN);
    assertThat(status.conditions())
        .extracting(JobCondition::lastTransitionTime)
        .containsExactly(THEN, THEN);
    assertThat(status.replicaStatuses().get("Worker").active()).isEqualTo(2);

    NS.exit("running-worker-0", 0);
    assertThat(NS.await("running", JobState.SUCCEEDED).recovery().restarts()).isZero();
  }

  @Test
  void aReplicaThatHadSucceededStaysSo() {
    JobStatus.Counts workers = NS.await("half", JobState.RUNNING).replicaStatuses().get("Worker");

    assertThat(List.of(workers.active(), workers.succeeded())).containsExactly(1, 1);
  }

  @Test
  void aPodThatFailedBetweenTheOperatorsIsReplacedForOneRetry() {
    NS.awaitReplacement("unlucky-worker-1", ApiPaths.uidOf(pods.get("unlucky-worker-1")));

    assertThat(NS.status("unlucky").recovery().retries()).isOne();
  }

  @Test
  void aSuspendedJobStaysSoUntilItIsResumed() {
    assertThat(NS.status("queued").state()).isEqualTo(JobState.SUSPENDED);
    assertThat(NS.pods("queued")).isEmpty();

    CLUSTER.patch(NS.pathOf("queued"), json("{'spec': {'runPolicy': {'suspend': false}}}"));
    NS.awaitPods("queued", 1);
  }

  @Test
  void aJobThatEndedWithNoCompletionTimeStillExpires() {
    eventually(() -> assertThat(NS.job("expired").isMissingNode()).isTrue());
  }

  @Test
  void anUnlabelledAutoscalerIsKeptAndFollowsTheSpec() {
    CLUSTER.patch(TORCH.pathOf("elastic"), json("{'spec': {'elasticPolicy': {'maxReplicas': 5}}}"));

    eventually(() -> assertThat(autoscaler().at("/spec/maxReplicas").asInt(0)).isEqualTo(5));
    assertThat(ApiPaths.uidOf(autoscaler())).isEqualTo(autoscaler);
  }

  @Test
  void theOldFlagsTakeEffectOrWarn() {
    assertThat(operator.log())
        .contains(
            "Serving TFJob, PyTorchJob in the namespace " + NS.name(),
            "--leader-elect has no effect");
    assertThat(operator.httpPort()).isPositive();
  }

  private static KubeflowLayout twoWorkers(ObjectNode job) {
    return new KubeflowLayout(NS, job).replica("worker", 0, "Never").replica("worker", 1, "Never");
  }

  private static ObjectNode elasticJob() {
    return json(
        "{'apiVersion': 'kubeflow.org/v1', 'kind': 'PyTorchJob', 'metadata': {'name': 'elastic'},"
            + " 'spec': {'pytorchReplicaSpecs': {'Worker': %s}, 'elasticPolicy': {'minReplicas': 1,"
            + " 'maxReplicas': 3, 'metrics': [{'type': 'Resource', 'resource': {'name': 'cpu',"
            + " 'target': {'type': 'Utilization', 'averageUtilization': 80}}}]}}}",
        role("pytorch", 1, "OnFailure"));
  }

  private static JsonNode autoscaler() {
    return CLUSTER.find(ApiPaths.object(ChildKind.AUTOSCALER.kind(), NS.name(), "elastic"));
  }

  private static void awaitAdoption(TestNamespace jobs, String job) {
    eventually(() -> assertThat(jobs.status(job).coxswain()).as(job).isNotNull());
  }
}
