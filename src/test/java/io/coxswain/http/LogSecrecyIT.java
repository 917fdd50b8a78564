package io.coxswain.http;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.bus.BusAddress;
import io.coxswain.bus.bridge.BridgeSocket;
import io.coxswain.bus.hazelcast.TestBus;
import io.coxswain.cli.CommandRun;
import io.coxswain.cli.local.ConsoleOutput;
import io.coxswain.cli.local.ManifestApplier;
import io.coxswain.cli.manifest.Manifest;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.local.host.SearchPath;
import io.coxswain.local.node.LocalNode;
import io.coxswain.local.node.volume.PersistentVolumeStore;
import io.coxswain.model.status.FailureLog;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Checks who can read a Secret's value that a failing job has printed. The pods are real processes,
 * and the operator runs with the shipped role.
 */
class LogSecrecyIT {
  private static final String SECRET = "s3cr3t-7f1c9a";
  private static final String RBAC = "/apis/rbac.authorization.k8s.io/v1/";

  /** Worker 1 fails in the first three attempts, after more output than is kept. */
  private static final String FAILS_THREE_TIMES =
      "[ $HOSTNAME = gang-worker-1 -a $COXSWAIN_ATTEMPT -lt 3 ] || exec sleep 600; seq 1000;"
          + " echo Traceback of attempt $COXSWAIN_ATTEMPT; echo KeyError: $PASSWORD; exit 137";

  private final TestCluster cluster =
      TestCluster.start(List.of(FrameworkRegistry.named("TFJob").orElseThrow()));
  private final TestNamespace jobs = cluster.namespace();
  private final LocalNode node =
      LocalNode.start(
          cluster.plane(),
          PersistentVolumeStore.temporary(cluster.plane()),
          SearchPath.system(),
          new ConsoleOutput(new PrintWriter(Writer.nullWriter())));

  @AfterEach
  void stop() {
    node.close();
    cluster.close();
  }

  @Test
  void onlyACallerWhoMayGetPodLogsFindsWhatAFailingJobPrinted() throws Exception {
    installShippedRoles();
    String jobReader = account("job-reader", "coxswain-view");
    String logReader = account("log-reader", "coxswain-view", "coxswain-logs");
    String eventReader = jobs.account("event-reader");
    jobs.grant("event-reader", "[{'apiGroups': [''], 'resources': ['events'], 'verbs': ['list']}]");
    int bridgePort = TestBus.freePort();

    try (CoxswainProcess operator = startOperator(bridgePort);
        BridgeSocket bridge = new BridgeSocket(bridgePort);
        StreamedEvents stream = ApiTestClient.at(operator.httpPort()).events("")) {
      bridge.subscribe();
      runFailingJobs();
      stream.await("changed opted-in Failed");
      ApiTestClient http = ApiTestClient.at(operator.httpPort());

      Map<String, String> unrestricted = new TreeMap<>();
      unrestricted.put("bus", everythingOn(bridge));
      unrestricted.put("event stream", stream.text());
      unrestricted.put("metrics", http.get("/metrics").body());
      for (String kind : List.of("events", "services", "configmaps")) {
        unrestricted.put(kind, cluster.get(jobs.core(kind)).toString());
      }
      unrestricted.put(
          "jobs", cluster.get(ApiPaths.collection(jobs.kind(), jobs.name())).toString());
      unrestricted.put("Leases", cluster.get(jobs.leases()).toString());
      // Only the gang's pods are checked. The other job's template tells the kubelet to copy the
      // log into the pod's status.
      unrestricted.put("pods", jobs.pods("gang").toString());
      assertThat(unrestricted.get("events")).contains("exit code 137");
      assertThat(unrestricted.get("bus")).contains("exit code 137", "carries no logs");
      assertThat(jobs.pod("opted-in-worker-0").toString()).contains(SECRET);

      Map<String, String> anonymous = seenOver(http);
      Map<String, String> ofJobReader = seenBy(jobReader, http);
      Map<String, String> ofLogReader = seenBy(logReader, http);
      ofJobReader.put("status process", statusProcessOutput(jobReader, "opted-in"));
      unrestricted.put("operator's log", operator.log());

      assertThat(placesWithSecret(unrestricted)).isEmpty();
      assertThat(placesWithSecret(anonymous)).isEmpty();
      assertThat(placesWithSecret(seenOver(http.as("made-up")))).isEmpty();
      assertThat(placesWithSecret(seenBy(eventReader, http))).isEmpty();
      assertThat(placesWithSecret(ofJobReader)).isEmpty();
      assertThat(placesWithSecret(ofLogReader))
          .containsExactlyInAnyOrder(
              "API gang", "API opted-in", "status gang", "status opted-in", "failurelogs");

      assertThat(anonymous.get("API gang")).contains("exit code 137", "who may get pods/log");
      assertThat(ofJobReader.get("API gang")).contains("job-reader may not get pods/log");
      assertThat(ofJobReader.get("status gang")).contains("may not get failurelogs", "pods/log");
      assertThat(ofLogReader.get("status gang"))
          .containsSubsequence(
              "First failure: pod gang-worker-1",
              "  | Traceback of attempt 0\n  | KeyError: " + SECRET,
              "Latest failure: pod gang-worker-1",
              "  | Traceback of attempt 2\n")
          .doesNotContain("Traceback of attempt 1");
      JsonNode first = Json.parse(ofLogReader.get("API gang")).at("/failureLogs/first/0");
      assertThat(Json.text(first, "text")).hasLineCount(FailureLog.MAX_LINES).endsWith(SECRET);
      assertThat(operator.log()).doesNotContain("are not kept", "ERROR");
    }
  }

  private void runFailingJobs() {
    cluster.post(
        jobs.core("secrets"),
        json("{'metadata': {'name': 'login'}, 'stringData': {'PASSWORD': '%s'}}", SECRET));
    jobs.submit(Manifests.with(job("gang", 2, "ExitCode", FAILS_THREE_TIMES), "recovery", "gang"));
    eventually(() -> assertThat(jobs.status("gang").recovery().attempt().number()).isEqualTo(3));
    jobs.await("gang", JobState.RUNNING);

    ObjectNode optedIn = job("opted-in", 1, "Never", "echo $PASSWORD; exit 1");
    containerOf(optedIn).put("terminationMessagePolicy", "FallbackToLogsOnError");
    jobs.submit(optedIn);
    jobs.await("opted-in", JobState.FAILED);
    eventually(
        () ->
            assertThat(cluster.get(failureLogs()).toString())
                .contains("Traceback of attempt 2", "opted-in-worker-0"));
  }

  /**
   * Collects what this token can read from the HTTP API, the API server and {@code coxswain
   * status}.
   */
  private Map<String, String> seenBy(String token, ApiTestClient http) {
    Map<String, String> seen = seenOver(http.as(token));
    Path kubeconfig = cluster.kubeconfig(cluster.address(), token);
    for (String job : List.of("gang", "opted-in")) {
      try (CommandRun status =
          new CommandRun(
              "status", "--kubeconfig=" + kubeconfig, "--kind=TFJob", "-n", jobs.name(), job)) {
        status.awaitExit();
        seen.put("status " + job, status.out() + status.err());
      }
    }
    try (KubernetesClient client =
        new KubernetesClientBuilder()
            .withConfig(Config.fromKubeconfig(kubeconfig.toFile()))
            .build()) {
      seen.put("failurelogs", client.raw(failureLogs()));
    } catch (KubernetesClientException refusal) {
      assertThat(refusal.getCode()).isEqualTo(403);
    }
    return seen;
  }

  /** A process also shows what the command logs, which {@link CommandRun} does not capture. */
  private String statusProcessOutput(String token, String job) throws InterruptedException {
    Path kubeconfig = cluster.kubeconfig(cluster.address(), token);
    try (CoxswainProcess status =
        CoxswainProcess.launch(kubeconfig, "status", "--kind=TFJob", "-n", jobs.name(), job)) {
      status.awaitExit();
      return status.log();
    }
  }

  private Map<String, String> seenOver(ApiTestClient http) {
    Map<String, String> seen = new TreeMap<>();
    seen.put("API list", http.get("/api/v1/jobs").body());
    for (String job : List.of("gang", "opted-in")) {
      seen.put("API " + job, http.get("/api/v1/jobs/" + jobs.name() + "/tfjob/" + job).body());
    }
    return seen;
  }

  /** Returns every event so far, and a reply to each kind of request. */
  private String everythingOn(BridgeSocket bridge) throws IOException {
    String job = "{'kind': 'TFJob', 'namespace': '" + jobs.name() + "', 'name': '%s'}";
    bridge.ask(BusAddress.GET, job.replace("%s", "gang"));
    bridge.ask(BusAddress.GET, job.replace("%s", "opted-in"));
    bridge.ask(BusAddress.WAIT, job.replace("%s", "opted-in"));
    bridge.ask(BusAddress.LIST, "{}");
    StringBuilder frames = new StringBuilder();
    for (int replies = 0; replies < 4; ) {
      JsonObject frame = bridge.read();
      assertThat(frame.getString("type")).isEqualTo("message");
      replies += frame.getString("address").equals("me") ? 1 : 0;
      frames.append(frame.encode());
    }
    return frames.toString();
  }

  private static List<String> placesWithSecret(Map<String, String> texts) {
    return texts.keySet().stream().filter(place -> texts.get(place).contains(SECRET)).toList();
  }

  private String failureLogs() {
    return ApiPaths.collection(FailureLog.KIND, jobs.name());
  }

  private void installShippedRoles() {
    List<Manifest> roles =
        Stream.of("k8s/job-rights/rbac.yaml", "k8s/cluster-wide/user-roles.yaml")
            .flatMap(file -> io.coxswain.cli.manifest.ManifestReader.read(Path.of(file)).stream())
            .filter(manifest -> manifest.kind().equals("ClusterRole"))
            .toList();
    try (KubernetesClient client = cluster.plane().connect()) {
      new ManifestApplier(client).create(roles);
    }
  }

  private CoxswainProcess startOperator(int bridgePort) {
    jobs.grant(
        "operator", "[{'apiGroups': ['coordination.k8s.io'], 'resources': ['*'], 'verbs': ['*']}]");
    String token = account("operator", "system:auth-delegator", "coxswain-jobs");
    jobs.awaitRight("operator", "create", true);
    CoxswainProcess operator =
        CoxswainProcess.run(
            cluster.kubeconfig(cluster.address(), token),
            "--namespace=" + jobs.name(),
            "--kinds=TFJob",
            "--log-level=debug",
            "--bridge-port=" + bridgePort);
    operator.awaitLog("Listening for bridge clients");
    return operator;
  }

  /** Returns the token of a new account that has these ClusterRoles. */
  private String account(String name, String... roles) {
    for (String role : roles) {
      cluster.post(
          RBAC + "clusterrolebindings",
          json(
              "{'metadata': {'generateName': 'test-'}, 'roleRef': {'kind': 'ClusterRole', 'name':"
                  + " '%s'}, 'subjects': [{'kind': 'ServiceAccount', 'name': '%s', 'namespace':"
                  + " '%s'}]}",
              role, name, jobs.name()));
    }
    return jobs.account(name);
  }

  private static ObjectNode job(String name, int workers, String restartPolicy, String script) {
    ObjectNode job = Manifests.tfJob(name, workers, restartPolicy);
    containerOf(job).putArray("command").add("sh").add("-c").add(script);
    containerOf(job).putArray("envFrom").add(json("{'secretRef': {'name': 'login'}}"));
    return job;
  }

  private static ObjectNode containerOf(ObjectNode job) {
    return job.withObject("/spec/tfReplicaSpecs/Worker/template/spec/containers/0");
  }
}
