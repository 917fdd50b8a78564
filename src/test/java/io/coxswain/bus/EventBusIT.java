package io.coxswain.bus;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.tfJob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.bus.bridge.BridgeSocket;
import io.coxswain.bus.hazelcast.TestBus;
import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.MostlyWaits;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.testing.TestPostgres;
import io.coxswain.text.Json;
import io.coxswain.tls.TlsIdentity;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * Tests the clustered bus with two operator replicas, both example consumers and a member in this
 * JVM.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@MostlyWaits
class EventBusIT {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final TestNamespace NS = CLUSTER.namespace();
  private static final TlsIdentity IDENTITY = TestBus.newIdentity();
  private static final int FIRST_PORT = TestBus.freePort();
  private static final int BRIDGE_PORT = TestBus.freePort();
  private static final String MEMBER = "127.0.0.1:" + FIRST_PORT;
  private static final String HISTORY = TestPostgres.shared().newDatabase();
  private static final Deque<AutoCloseable> RUNNING = new ArrayDeque<>();

  /** Tests that disturb the cluster's membership run last. */
  private static final int DISRUPTIVE = Order.DEFAULT + 1;

  private static CoxswainProcess first;
  private static EmbeddedOperator second;
  private static ExampleConsumer service;
  private static ExampleConsumer script;
  private static BusListener member;

  @BeforeAll
  static void start(@TempDir Path tls) throws IOException {
    TestBus.save(IDENTITY, tls);
    first = startFirstReplica(tls);
    NS.start(tfJob("earlier", 1, "Never"), 1);
    first.awaitLog("Answering on the event bus");
    service = ExampleConsumer.service(MEMBER, tls);
    RUNNING.push(service);
    script = ExampleConsumer.script(BRIDGE_PORT);
    RUNNING.push(script);
    second = startSecondReplica(tls);
    member = new BusListener(MEMBER, IDENTITY);
    RUNNING.push(member);
    second.awaitLog("Answering on the event bus");
    service.awaitOutput("caught up");
    script.awaitOutput("caught up");
  }

  @AfterAll
  static void stop() throws Exception {
    while (!RUNNING.isEmpty()) {
      RUNNING.pop().close();
    }
  }

  @Test
  void everyConsumerGetsEachEventOnceWhicheverReplicaOwnsTheJob() {
    List<String> jobs = IntStream.range(0, 8).mapToObj(number -> "life" + number).toList();
    jobs.forEach(job -> NS.start(tfJob(job, 1, "Never"), 1));
    jobs.forEach(job -> NS.exit(job + "-worker-0", 0));
    jobs.forEach(job -> NS.await(job, JobState.SUCCEEDED));
    JsonNode ended = NS.job("life0");
    jobs.forEach(job -> CLUSTER.delete(NS.pathOf(job)));
    eventually(() -> assertThat(service.outcomes()).containsOnlyOnceElementsOf(jobs));

    List<String> lifecycle = List.of("created", "running", "succeeded", "deleted");
    for (String job : jobs) {
      eventually(() -> assertThat(member.eventTypes(job)).isEqualTo(lifecycle));
      eventually(() -> assertThat(service.steps(job)).isEqualTo(lifecycle));
      eventually(() -> assertThat(script.steps(job)).isEqualTo(lifecycle));
    }
    assertThat(member.events("life0").get(2).getMap())
        .containsEntry("version", 1)
        .containsEntry("reason", "Completed")
        .containsEntry("kind", "TFJob")
        .containsEntry("namespace", NS.name())
        .containsEntry("uid", ApiPaths.uidOf(ended))
        .containsEntry("resourceVersion", Long.toString(ApiPaths.versionOf(ended)))
        .containsEntry("cause", Json.read(ended.path("status"), JobStatus.class).cause());
  }

  @Test
  void aCursorThatTheFeedCannotContinueEndsTheScriptWithTheReason(@TempDir Path directory)
      throws Exception {
    Path cursor = Files.writeString(directory.resolve("cursor"), "00000000-1\n");
    try (ExampleConsumer consumer = ExampleConsumer.feedScript(BRIDGE_PORT, cursor)) {
      consumer.awaitOutput("outcomes may have been missed");
      eventually(() -> assertThat(consumer.process().isAlive()).isFalse());
    }
  }

  @Test
  void bothExamplesCatchUpOnAJobThatBeganBeforeThem() throws IOException {
    assertThat(service.steps("earlier")).containsExactly("found");
    assertThat(script.steps("earlier")).containsExactly("found");
  }

  @Test
  void aGetReturnsTheSameJsonAsTheHttpApi() {
    String path = "/api/v1/jobs/" + NS.name() + "/TFJob/earlier";
    URI uri = URI.create("http://127.0.0.1:" + first.httpPort() + path);

    eventually(
        () -> {
          try (InputStream http = uri.toURL().openStream()) {
            JsonNode expected = Json.MAPPER.readTree(http);
            // Only the reason why no logs are shown differs.
            expected
                .withObject("/failureLogs")
                .put("unavailable", "The event bus carries no logs. Use the HTTP API.");
            assertThat(Json.parse(member.ask(BusAddress.GET, named("earlier")).encode()))
                .isEqualTo(expected);
          }
        });
  }

  @Test
  void aListContinuesFromItsCursorOnEitherReplica() {
    List<String> jobs = List.of("page-a", "page-b", "page-c");
    jobs.forEach(job -> NS.submit(tfJob(job, 1, "Never")));

    eventually(
        () -> {
          List<String> listed = new ArrayList<>();
          JsonObject query = JsonObject.of("search", "page-", "limit", 1);
          do {
            JsonObject page = member.ask(BusAddress.LIST, query);
            page.getJsonArray("items")
                .forEach(job -> listed.add(((JsonObject) job).getString("name")));
            query.put("cursor", page.getString("next"));
          } while (query.getString("cursor") != null);
          assertThat(listed).isEqualTo(jobs);
        });
  }

  @Test
  void aWaitEndsWithTheJobOrSaysWhyNot() throws IOException {
    NS.start(tfJob("awaited", 1, "Never"), 1);
    NS.start(tfJob("doomed", 1, "Never"), 1);
    member.assertFails(
        BusAddress.WAIT, named("awaited").put("timeoutSeconds", 1), 408, "not ended");
    member.assertFails(
        BusAddress.WAIT,
        named("awaited").put("uid", "other").put("timeoutSeconds", 1),
        404,
        "no job");

    try (BridgeSocket client = new BridgeSocket(BRIDGE_PORT)) {
      client.ask(BusAddress.WAIT, named("awaited").put("timeoutSeconds", 90).encode());
      client.ask(BusAddress.WAIT, named("doomed").put("timeoutSeconds", 90).encode());
      // Requests are handled in order, so both waits are registered once this one is answered.
      client.ask(BusAddress.GET, named("nobody").encode());
      assertThat(client.read().getInteger("failureCode")).isEqualTo(404);

      NS.exit("awaited-worker-0", 1);
      assertThat(client.read().getJsonObject("body").getMap())
          .containsEntry("state", "Failed")
          .containsEntry("reason", "PodFailed");
      CLUSTER.delete(NS.pathOf("doomed"));
      assertThat(client.read().getInteger("failureCode")).isEqualTo(410);
    }
    assertThat(member.ask(BusAddress.WAIT, named("awaited")).getString("state"))
        .isEqualTo("Failed");
  }

  @Test
  void aBadRequestGetsAnErrorThatNamesTheFault() {
    member.assertFails(BusAddress.GET, "earlier", 400, "must be a JSON object");
    member.assertFails(BusAddress.GET, new BitSet(), 400, "must be a JSON object");
    member.assertFails(BusAddress.GET, null, 400, "kind is required");
    member.assertFails(BusAddress.GET, named("earlier").put("kind", "Pod"), 400, "use TFJob");
    member.assertFails(BusAddress.GET, named("earlier").put("suspend", "true"), 400, "suspend");
    member.assertFails(BusAddress.GET, named("x".repeat(1_000_000)), 413, "4096 bytes");
    member.assertFails(BusAddress.LIST, JsonObject.of("limit", JsonObject.of()), 400, "limit");
    member.assertFails(BusAddress.LIST, JsonObject.of("cursor", "?"), 400, "cursor");
    member.assertFails(
        BusAddress.WAIT, named("earlier").put("timeoutSeconds", -1), 400, "1 to 3600");
    assertThat(first.log()).doesNotContain(" ERROR ");
    assertThat(second.log()).noneMatch(line -> line.startsWith("ERROR "));
  }

  @Test
  void noInternalAddressIsOnTheBus() {
    assertThatThrownBy(() -> member.bus().request("coxswain.internal.jobs", "").await())
        .isInstanceOfSatisfying(
            ReplyException.class,
            failure -> assertThat(failure.failureType()).isEqualTo(ReplyFailure.NO_HANDLERS));
  }

  @Test
  @Order(DISRUPTIVE)
  void aMemberWithAnotherKeyGetsNoEventsAndNoReplies() {
    TlsIdentity own = TestBus.newIdentity();
    try (BusListener stranger =
        new BusListener(
            MEMBER, new TlsIdentity(IDENTITY.authority(), own.certificate(), own.key()))) {
      NS.start(tfJob("private", 1, "Never"), 1);
      eventually(
          () -> assertThat(member.eventTypes("private")).containsExactly("created", "running"));

      DeliveryOptions briefly = new DeliveryOptions().setSendTimeout(2_000);
      assertThatThrownBy(
              () -> stranger.bus().request(BusAddress.LIST.address(), null, briefly).await())
          .isInstanceOf(ReplyException.class);
      assertThat(stranger.eventTypes("private")).isEmpty();
    }
  }

  @Test
  @Order(DISRUPTIVE + 1)
  void aFrozenMemberBlocksNobodyAndGetsEventsAgainOnceResumed() throws Exception {
    int logged = first.log().length();
    service.signal("STOP");
    try {
      NS.start(tfJob("meanwhile", 1, "Never"), 1);
      NS.exit("meanwhile-worker-0", 0);

      NS.await("meanwhile", JobState.SUCCEEDED);
      eventually(() -> assertThat(script.steps("meanwhile")).endsWith("succeeded"));
      eventually(() -> assertThat(member.eventTypes("meanwhile")).endsWith("succeeded"));
      eventually(() -> assertThat(first.log().substring(logged)).contains("bus has 3 members"));
    } finally {
      service.signal("CONT");
    }

    AtomicInteger tries = new AtomicInteger();
    eventually(
        () -> {
          NS.start(tfJob("later" + tries.incrementAndGet(), 1, "Never"), 1);
          assertThat(service.steps("later" + tries.get())).isNotEmpty();
        });
  }

  @Test
  @Order(DISRUPTIVE + 2)
  void aReplicaThatStopsSendsItsWaitersToTheOther() throws Exception {
    try (BridgeSocket client = new BridgeSocket(BRIDGE_PORT)) {
      client.ask(BusAddress.WAIT, named("earlier").put("timeoutSeconds", 90).encode());
      client.ask(BusAddress.GET, named("earlier").encode());
      client.read();

      first.signal("TERM");

      assertThat(client.read().getInteger("failureCode")).isEqualTo(503);
    }
    assertThat(first.awaitExit()).isZero();
    NS.exit("earlier-worker-0", 0);
    eventually(() -> assertThat(member.eventTypes("earlier")).containsExactly("succeeded"));
    assertThat(member.ask(BusAddress.WAIT, named("earlier")).getString("state"))
        .isEqualTo("Succeeded");
  }

  /** This one is a process, because a test stops it with a signal. */
  private static CoxswainProcess startFirstReplica(Path tls) {
    CoxswainProcess replica =
        CoxswainProcess.serve(
            NS,
            "--cluster",
            "--bus-members=" + MEMBER,
            "--bus-membership-port=" + FIRST_PORT,
            "--bus-tls-dir=" + tls,
            "--history-url=" + HISTORY,
            "--bridge-port=" + BRIDGE_PORT);
    RUNNING.push(replica);
    return replica;
  }

  private static EmbeddedOperator startSecondReplica(Path tls) {
    EmbeddedOperator replica =
        EmbeddedOperator.launch(
            NS,
            CLUSTER.kubeconfig(),
            "cluster: true",
            "bus.members: " + MEMBER,
            "bus.membership-port: " + TestBus.freePort(),
            "history.url: " + HISTORY,
            "bus.tls-dir: " + tls);
    RUNNING.push(replica);
    return replica.ready();
  }

  private static JsonObject named(String job) {
    return new JsonObject().put("kind", "TFJob").put("namespace", NS.name()).put("name", job);
  }
}
