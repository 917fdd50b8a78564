package io.coxswain.cli.status;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.tfJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.CommandRun;
import io.coxswain.cli.client.ClusterSession;
import io.coxswain.model.status.JobState;
import io.coxswain.operator.TestTimings;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests the {@code status} command against a real API server and operator. */
class StatusIT {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final TestNamespace NS = CLUSTER.namespace();
  private static CoxswainProcess operator;

  @BeforeAll
  static void start() {
    operator =
        CoxswainProcess.run(TestTimings.SHORT, CLUSTER.kubeconfig(), "--namespace=" + NS.name());
    NS.start(Manifests.with(tfJob("steady", 2, "ExitCode"), "start-timeout", "1h"), 2);
    String peer = NS.uidOf("steady-worker-0");
    NS.awaitReplacement("steady-worker-1", NS.exit("steady-worker-1", 137));
    NS.awaitReplacement("steady-worker-0", peer);
    NS.pods("steady").keySet().forEach(NS::run);
    NS.awaitCause("steady", "2 of 2");
    NS.start(tfJob("broken", 1, "Never"), 1);
    NS.exit("broken-worker-0", 3);
    NS.await("broken", JobState.FAILED);
  }

  @AfterAll
  static void stop() {
    operator.close();
    ClusterSession.reportOutages(true);
  }

  @Test
  void theTableHasARowForEachJobAndCanBeNarrowed() {
    assertThat(status().exitsWith(0).out())
        .containsPattern("^KIND +NAME +STATE +ACTIVE +RESTARTS +AGE +CAUSE\n")
        .containsPattern("TFJob +broken +Failed +- +0 +\\d+[sm] +.*exit code 3")
        .containsPattern("TFJob +steady +Running +2/2 +1 ");
    assertThat(status("--state=failed").exitsWith(0).out())
        .contains("broken")
        .doesNotContain("steady");
    assertThat(status("--kind=jaxjobs").exitsWith(0).err()).contains("no jobs were found");
    assertThat(as(CLUSTER.kubeconfig(), "-A").exitsWith(0).out())
        .containsPattern(NS.name() + " +TFJob +steady");
  }

  @Test
  void detailsShowReplicasRestartsAndSettings() {
    assertThat(status("tfjob/steady").exitsWith(0).out())
        .startsWith("TFJob " + NS.name() + "/steady: Running\n2 of 2")
        .containsPattern("Worker 1 +Running")
        .containsPattern("1 retry +.*steady-worker-1.*137")
        .containsPattern("Recovery +All replicas restart together, since .*recovery: auto")
        .containsPattern("start-timeout +1h +annotation");
  }

  @Test
  void detailsShowTheReasonCodeUnderTheCause() {
    assertThat(status("broken").exitsWith(0).out())
        .containsPattern("exit code 3.*\n\nReason +PodFailed\n");
  }

  @Test
  void aJobCanBeNamedAsKubectlPrintsIt() {
    assertThat(status("tfjob.kubeflow.org/steady").exitsWith(0).out()).contains("steady: Running");
  }

  @Test
  void jsonIsThatOfTheHttpApi() throws Exception {
    JsonNode details = Json.parse(status("broken", "-o", "json").exitsWith(0).out());
    JsonNode list = Json.parse(status("-ojson").exitsWith(0).out());

    URI served =
        URI.create(
            "http://127.0.0.1:%d/api/v1/jobs/%s/tfjob/broken"
                .formatted(operator.httpPort(), NS.name()));
    eventually(
        () -> {
          URLConnection request = served.toURL().openConnection();
          request.setRequestProperty("Authorization", "Bearer " + CLUSTER.token());
          try (InputStream answer = request.getInputStream()) {
            assertThat(Json.MAPPER.readTree(answer)).isEqualTo(details);
          }
        });
    assertThat(Json.text(details, "reason")).isEqualTo("PodFailed");
    assertThat(list.findValuesAsString("reason")).contains("PodFailed");
    assertThat(details.at("/replicas/0/exitCode").asInt()).isEqualTo(3);
    assertThat(list.path("items").valueStream().map(job -> job.path("uid")))
        .contains(details.path("uid"));
  }

  @Test
  void watchingAJobEndsWithItsOutcomeEvenIfItIsCollectedAtOnce() {
    NS.start(
        Manifests.withRunPolicy(tfJob("brief", 1, "Never"), "{'ttlSecondsAfterFinished': 0}"), 1);

    try (CommandRun watch = status("brief", "--watch")) {
      eventually(() -> assertThat(watch.out()).contains("brief: Running"));
      NS.exit("brief-worker-0", 0);

      assertThat(watch.exitsWith(0).out()).contains("brief: Succeeded");
    }
    status("broken", "--watch").exitsWith(3);
  }

  @Test
  void aWatchOnAnEditedFinishedJobShowsWarningsAndSaysThatNothingRuns() {
    NS.start(Manifests.with(tfJob("done", 1, "Never"), "recovry", "gang"), 1);
    NS.exit("done-worker-0", 0);
    NS.await("done", JobState.SUCCEEDED);
    CLUSTER.patch(
        NS.pathOf("done") + "/status",
        Manifests.json("{'status': {'coxswain': {'finishedGeneration': 1}}}"));
    assertThat(status("done", "-w").exitsWith(0).err()).doesNotContain("runs nothing");

    CLUSTER.patch(
        NS.pathOf("done"),
        Manifests.json("{'spec': {'tfReplicaSpecs': {'Worker': {'replicas': 2}}}}"));

    CommandRun watch = status("done", "-w").exitsWith(0);
    assertThat(watch.err()).contains("edited after it finished, which runs nothing");
    assertThat(watch.out()).containsPattern("Warning +.*recovry");
  }

  @Test
  void watchesReportNewAndDeletedJobs() {
    try (CommandRun all = status("-w", "-ojson")) {
      eventually(() -> assertThat(all.out()).contains("steady"));
      NS.start(tfJob("doomed", 1, "Never"), 1);
      try (CommandRun one = status("doomed", "-w")) {
        eventually(() -> assertThat(one.out()).contains("doomed: Running"));
        eventually(() -> assertThat(eventsOf(all, "doomed")).endsWith("changed Running"));

        CLUSTER.delete(NS.pathOf("doomed"));

        assertThat(one.exitsWith(3).out()).endsWith("doomed was deleted\n");
      }
      eventually(() -> assertThat(eventsOf(all, "doomed")).endsWith("deleted Running"));
      assertThat(eventsOf(all, "broken")).containsExactly("changed Failed");
    }
  }

  @Test
  void aUserSeesWhatTheirRoleAllowsInTheNamespaceOfTheirContext() throws IOException {
    Path file = CLUSTER.kubeconfig(CLUSTER.address(), NS.account("reader"));
    Files.writeString(
        file,
        Files.readString(file)
            .replace("\"context\": {", "\"context\": {\"namespace\": \"" + NS.name() + "\", "));
    assertThat(as(file).exitsWith(1).err()).contains("you may not list tfjobs", NS.name());

    NS.grant(
        "reader",
        "[{'apiGroups': ['kubeflow.org'], 'resources': ['tfjobs'], 'verbs': ['list', 'watch']}]");

    eventually(() -> as(file).exitsWith(0));
    CommandRun details = as(file, "steady").exitsWith(0);
    assertThat(details.out()).contains("steady: Running");
    assertThat(details.err()).contains("may not list pytorchjobs", "may not list pods");
  }

  @Test
  void aNameOfTwoJobsMustBeGivenWithItsKind() {
    TestNamespace idle = CLUSTER.namespace();
    idle.submit(tfJob("twin", 1, "Never"));
    idle.of("JAXJob")
        .submit(
            Manifests.json(
                "{'apiVersion': 'kubeflow.org/v1', 'kind': 'JAXJob', 'metadata': {'name': 'twin'},"
                    + " 'spec': {'jaxReplicaSpecs': {}}}"));

    assertThat(as(CLUSTER.kubeconfig(), "-n", idle.name(), "twin").exitsWith(1).err())
        .contains("jaxjob/twin or ", "tfjob/twin");
    assertThat(as(CLUSTER.kubeconfig(), "-n", idle.name(), "jaxjob/twin").exitsWith(0).out())
        .contains("No operator has reported");
  }

  @Test
  void mistakesGetOneLine() throws Exception {
    assertThat(status("absent").exitsWith(1).err())
        .contains("there is no job absent")
        .hasLineCount(1);
    assertThat(status("a,b=c").exitsWith(2).err()).contains("JOB cannot be");
    assertThat(status("--state=busy").exitsWith(2).err()).contains("use Pending, Running");
    assertThat(status("-o", "xml").exitsWith(2).err()).contains("use text or json");
    assertThat(as(Path.of("absent")).exitsWith(1).err()).contains("cannot read the kubeconfig");
    assertThat(as(CLUSTER.kubeconfig(CLUSTER.address(), "wrong")).exitsWith(1).err())
        .contains("sign in again");
    // Binding without listening reserves a port that refuses connections.
    try (Socket bound = new Socket()) {
      bound.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      Path nowhere = CLUSTER.kubeconfig("https://127.0.0.1:" + bound.getLocalPort(), "any");
      try (CoxswainProcess alone = CoxswainProcess.launch(nowhere, "status")) {
        assertThat(alone.awaitExit()).isEqualTo(1);
        assertThat(alone.log()).contains("no answer").hasLineCount(1);
      }
    }
  }

  private static List<String> eventsOf(CommandRun watch, String job) {
    return watch
        .out()
        .lines()
        .map(Json::parse)
        .filter(event -> event.at("/job/name").asString().equals(job))
        .map(event -> Json.text(event, "event") + " " + event.at("/job/state").asString())
        .toList();
  }

  private static CommandRun status(String... arguments) {
    return as(
        CLUSTER.kubeconfig(),
        Stream.concat(Stream.of("-n", NS.name()), Stream.of(arguments)).toArray(String[]::new));
  }

  private static CommandRun as(Path kubeconfig, String... arguments) {
    return new CommandRun(
        Stream.concat(Stream.of("status", "--kubeconfig=" + kubeconfig), Stream.of(arguments))
            .toArray(String[]::new));
  }
}
