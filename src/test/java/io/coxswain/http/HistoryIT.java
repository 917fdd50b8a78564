package io.coxswain.http;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.with;
import static io.coxswain.testing.Manifests.withRunPolicy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.cli.local.ConsoleOutput;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.history.HistoryUrl;
import io.coxswain.history.SampleRecord;
import io.coxswain.history.logs.RunLog;
import io.coxswain.history.store.HistoryStore;
import io.coxswain.history.store.RecordedJob;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.local.host.SearchPath;
import io.coxswain.local.node.LocalNode;
import io.coxswain.local.node.volume.PersistentVolumeStore;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.coxswain.view.JobFilter;
import io.coxswain.view.SampleJobs;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Follows real processes into the history, and reads it back as callers with different rights. */
class HistoryIT {
  private static final String SECRET = "s3cr3t-in-the-spec";
  private static final String GET_JOBS =
      "{'apiGroups': ['kubeflow.org'], 'resources': ['tfjobs'], 'verbs': ['get', 'list']}";
  private static final String GET_LOGS =
      "{'apiGroups': [''], 'resources': ['pods/log'], 'verbs': ['get']}";

  private static TestCluster cluster;
  private static LocalNode node;

  @TempDir Path directory;
  private final TestNamespace jobs = cluster.namespace();

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(List.of(FrameworkRegistry.named("TFJob").orElseThrow()));
    node =
        LocalNode.start(
            cluster.plane(),
            PersistentVolumeStore.temporary(cluster.plane()),
            SearchPath.system(),
            new ConsoleOutput(new PrintWriter(Writer.nullWriter())));
  }

  @AfterAll
  static void stop() {
    node.close();
    cluster.close();
  }

  @Scenario
  void aJobThatRestartsAndExpiresLeavesItsStoryToThoseWithTheRights() {
    // The ranks wait for each other at each step, as they do in a collective.
    String script =
        """
        for s in 1 2 3; do
          echo step $s loss 0.$((9 - s))
          mark=%s/$COXSWAIN_ATTEMPT-$s
          touch $mark-$HOSTNAME
          sleep 1
          until [ -e $mark-j-worker-0 -a -e $mark-j-worker-1 ]; do sleep 0.1; done
        done
        if [ $COXSWAIN_ATTEMPT = 0 ]; then
          [ $HOSTNAME = j-worker-1 ] || exec sleep 600
          echo Boom
          exit 137
        fi
        echo Done
        """
            .formatted(directory);
    ObjectNode manifest =
        withRunPolicy(
            with(shellJob("j", 2, script), "progress", "auto"),
            "{'ttlSecondsAfterFinished': 0, 'cleanPodPolicy': 'All'}");
    try (EmbeddedOperator operator = launch()) {
      ApiTestClient admin = ApiTestClient.at(operator.httpPort()).as(cluster.token());
      String uid = ApiPaths.uidOf(jobs.submit(manifest));
      eventually(
          () ->
              assertThat(admin.json("/api/v1/history").at("/items/0/deletionTime").isString())
                  .isTrue());

      JsonNode course = admin.json(pathOf("j") + "/history");
      assertThat(course.path("attempts").findValuesAsString("outcome"))
          .containsExactly("Failed", "Succeeded");
      assertThat(course.at("/attempts/0/pod").asString()).isEqualTo("j-worker-1");
      assertThat(course.at("/attempts/0/lastStep").asInt()).isEqualTo(3);
      assertThat(course.path("series").findValuesAsString("loss"))
          .containsExactly("0.8", "0.7", "0.6", "0.8", "0.7", "0.6");
      assertThat(course.path("gaps")).isEmpty();
      assertThat(course.at("/podHours/training").asDouble()).isPositive();
      assertThat(admin.json("/api/v1/usage").at("/total/podHours/total").asDouble())
          .isCloseTo(course.at("/podHours/total").asDouble(), within(1e-9));
      JsonNode first = admin.json(pathOf("j") + "/logs?attempt=0");
      assertThat(first.path("items").findValuesAsString("replica")).startsWith("worker-1");
      assertThat(first.at("/items/0/culprit").asBoolean()).isTrue();
      assertThat(first.at("/items/0/text").asString()).endsWith("Boom");
      assertThat(admin.json(pathOf("j") + "/logs?replica=worker-0").at("/items/0/text").asString())
          .endsWith("Done");
      assertThat(admin.get("/metrics").body())
          .containsPattern("coxswain_pod_seconds_total.*phase=\"training\"} [1-9]")
          .contains("\ncoxswain_history_up 1");

      ApiTestClient reader = admin.as(account("reader", GET_JOBS));
      ApiTestClient stranger = admin.as(jobs.account("stranger"));
      eventually(() -> assertThat(reader.json("/api/v1/history").path("items")).hasSize(1));
      eventually(() -> assertThat(reader.get(pathOf("j") + "/manifest").body()).contains(SECRET));
      assertThat(reader.problem(pathOf("j") + "/logs", 403)).contains("pods/log");
      for (String path :
          List.of(
              "/api/v1/history",
              "/api/v1/outcomes",
              pathOf("j") + "?uid=" + uid,
              pathOf("j") + "/history")) {
        assertThat(reader.json(path).toString()).contains(uid).doesNotContain(SECRET, "Boom");
        assertThat(stranger.get(path).body()).doesNotContain(uid);
      }
      assertThat(stranger.json("/api/v1/usage").path("items")).isEmpty();
      stranger.problem(pathOf("j") + "/manifest", 403);
      assertThat(operator.log())
          .noneMatch(line -> line.startsWith("ERROR") || line.contains(SECRET));
    }
  }

  @Scenario
  void aReplicaThatEndsAfterItsJobHasItsLastLinesRecorded() throws IOException {
    Path go = directory.resolve("go");
    String script =
        "[ $HOSTNAME = j-worker-0 ] && exit; until [ -e %s ]; do sleep 0.2; done; echo Scored"
            .formatted(go);
    try (EmbeddedOperator operator = launch();
        HistoryStore store = new HistoryStore(new HistoryUrl.Embedded(file()))) {
      operator.awaitLog("Recording the history in");
      ObjectNode manifest = shellJob("j", 1, script);
      ObjectNode roles = manifest.withObject("/spec/tfReplicaSpecs");
      roles.set("Evaluator", roles.get("Worker"));
      String uid = ApiPaths.uidOf(jobs.submit(manifest));
      eventually(() -> assertThat(store.completeAmong(List.of(uid))).hasSize(1));

      Files.createFile(go);

      RecordedJob job =
          store.find(JobFilter.kindNamed("TFJob"), jobs.name(), "j", uid).orElseThrow();
      eventually(
          () ->
              assertThat(store.logs(job, 0))
                  .extracting(RunLog::replica, RunLog::exitCode, RunLog::text)
                  .containsExactlyInAnyOrder(
                      tuple("worker-0", 0, ""), tuple("evaluator-0", 0, "Scored")));
    }
  }

  @Scenario
  void aNamespaceThatIsMadeAgainDoesNotSeeTheOldOnesHistory() {
    Instant created =
        Json.time(
            cluster.get("/api/v1/namespaces/" + jobs.name()).path("metadata"), "creationTimestamp");
    try (HistoryStore store = new HistoryStore(new HistoryUrl.Embedded(file()))) {
      for (String name : List.of("old", "new")) {
        Instant time = name.equals("old") ? created.minusSeconds(60) : created;
        new SampleRecord(SampleRecord.job(jobs.name(), name, JobState.SUCCEEDED, time).read())
            .attempt("1s", "1s", null, "Done")
            .deleted()
            .writeTo(store);
      }
    }
    try (EmbeddedOperator operator = launch()) {
      ApiTestClient admin = ApiTestClient.at(operator.httpPort()).as(cluster.token());
      ApiTestClient tenant = admin.as(account("tenant", GET_JOBS + ", " + GET_LOGS));

      for (String list :
          List.of(
              "/api/v1/history", "/api/v1/outcomes", "/api/v1/outcomes?namespace=" + jobs.name())) {
        eventually(
            () ->
                assertThat(tenant.get(list).body()).contains("\"new\"").doesNotContain("\"old\""));
        assertThat(SampleJobs.names(admin.json(list))).containsExactlyInAnyOrder("old", "new");
      }
      assertThat(
              tenant.json("/api/v1/usage?to=2999-01-01&from=2000-01-01").at("/total/jobs").asInt())
          .isOne();
      for (String route : List.of("/history", "/manifest", "/logs")) {
        tenant.json(pathOf("new") + route);
        assertThat(tenant.problem(pathOf("old") + route, 404)).startsWith("There is no TFJob");
        admin.json(pathOf("old") + route);
      }
    }
  }

  @Scenario
  void whatHappenedWithNoRecorderIsCaughtUpOrAGap() {
    try (EmbeddedOperator before = launch()) {
      jobs.submit(shellJob("vanishes", 1, "exec sleep 600"));
      eventually(
          () ->
              assertThat(
                      ApiTestClient.at(before.httpPort())
                          .as(cluster.token())
                          .json("/api/v1/history?state=running")
                          .path("items"))
                  .hasSize(1));
    }
    try (EmbeddedOperator without =
        EmbeddedOperator.launch(jobs, cluster.kubeconfig(), "http: {port: 0, auth: token}")
            .ready()) {
      ApiTestClient admin = ApiTestClient.at(without.httpPort()).as(cluster.token());
      cluster.delete(jobs.pathOf("vanishes"));
      jobs.submit(shellJob("unseen", 1, "sleep 2; echo Done"));
      jobs.await("unseen", JobState.SUCCEEDED);
      assertThat(admin.json(pathOf("unseen") + "/logs").at("/items/0").toString())
          .contains("Done", "\"live\":true");
      assertThat(admin.json(pathOf("unseen") + "/manifest").toString())
          .contains(SECRET)
          .doesNotContain("status", "uid");
    }
    try (EmbeddedOperator after = launch("gc: {ttl-after-success: 0s}")) {
      ApiTestClient admin = ApiTestClient.at(after.httpPort()).as(cluster.token());
      eventually(
          () ->
              assertThat(admin.json("/api/v1/history").findValues("deletionTime"))
                  .hasSize(2)
                  .allMatch(JsonNode::isString));

      JsonNode caughtUp = admin.json(pathOf("unseen") + "/history");
      assertThat(caughtUp.at("/time/training").asDouble()).isPositive();
      assertThat(caughtUp.path("gaps")).isEmpty();
      assertThat(admin.json(pathOf("unseen") + "/logs").at("/items/0").toString())
          .contains("Done", "\"live\":false");
      assertThat(admin.json(pathOf("vanishes") + "/history").path("gaps")).hasSize(1);
    }
  }

  @Scenario
  void whileWritesFailTheGcWaitsUpToItsBoundAndTheRecordFollows() throws Exception {
    try (EmbeddedOperator operator = launch("history.gc-wait: 5s");
        Connection other = DriverManager.getConnection("jdbc:sqlite:" + file());
        Statement sql = other.createStatement()) {
      ApiTestClient api = ApiTestClient.at(operator.httpPort()).as(cluster.token());
      operator.awaitLog("Recording the history in");
      sql.execute(
          "CREATE TRIGGER refuse BEFORE INSERT ON jobs BEGIN SELECT RAISE(ABORT, 'database or disk"
              + " is full'); END");

      jobs.submit(withRunPolicy(shellJob("j", 1, "true"), "{'ttlSecondsAfterFinished': 0}"));
      Instant finished = jobs.await("j", JobState.SUCCEEDED).completionTime();
      operator.awaitLog("disk is full");
      eventually(
          () ->
              assertThat(api.get("/metrics").body())
                  .contains("\ncoxswain_history_up 0")
                  .containsPattern("\ncoxswain_history_lag_seconds [1-9]"));
      eventually(() -> assertThat(jobs.job("j").isMissingNode()).isTrue());
      assertThat(Instant.now()).isAfter(finished.plusSeconds(5));
      operator.assertSaidOnce("before it is recorded");

      sql.execute("DROP TRIGGER refuse");
      eventually(
          () -> assertThat(SampleJobs.names(api.json("/api/v1/outcomes"))).containsExactly("j"));
    }
  }

  @Scenario
  void withoutAHistoryNoDriverIsLoaded() throws Exception {
    Map<String, String> variables =
        Map.of(
            "KUBECONFIG",
            cluster.kubeconfig().toString(),
            "JAVA_TOOL_OPTIONS",
            "-Xlog:class+load:file=" + directory.resolve("classes"));
    try (CoxswainProcess operator =
        CoxswainProcess.launch(variables, "run", "--http-port=0", "--namespace=" + jobs.name())) {
      operator.awaitLog("Serving ");
      jobs.submit(shellJob("j", 1, "true"));
      jobs.await("j", JobState.SUCCEEDED);
    }

    assertThat(Files.readAllLines(directory.resolve("classes")))
        .anyMatch(line -> line.contains("JobReconciler"))
        .noneMatch(
            Pattern.compile("] (org.sqlite|org.postgresql|org.flywaydb|org.jdbi|com.zaxxer)")
                .asPredicate());
  }

  private EmbeddedOperator launch(String... lines) {
    return EmbeddedOperator.launch(
            jobs,
            cluster.kubeconfig(),
            "http: {port: 0, auth: token}",
            "history.url: " + file(),
            String.join("\n", lines))
        .ready();
  }

  private Path file() {
    return directory.resolve("history.db");
  }

  private String pathOf(String job) {
    return "/api/v1/jobs/" + jobs.name() + "/tfjob/" + job;
  }

  private String account(String name, String rules) {
    String token = jobs.account(name);
    jobs.grant(name, "[" + rules + "]");
    return token;
  }

  private static ObjectNode shellJob(String name, int workers, String script) {
    ObjectNode job = tfJob(name, workers, "ExitCode");
    ObjectNode container =
        (ObjectNode) job.at("/spec/tfReplicaSpecs/Worker/template/spec/containers/0");
    container.putArray("command").add("sh").add("-c").add(script.replace("$(", "$$("));
    container.putArray("env").addObject().put("name", "PASSWORD").put("value", SECRET);
    return job;
  }
}
