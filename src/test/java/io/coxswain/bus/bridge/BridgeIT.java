package io.coxswain.bus.bridge;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.withRunPolicy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.bus.BusAddress;
import io.coxswain.bus.hazelcast.TestBus;
import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.tls.TlsIdentity;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Tests the TCP bridge of an operator that has not joined a cluster, and its start-up checks. */
class BridgeIT {
  private static final TestCluster CLUSTER = TestCluster.shared();

  private final TestNamespace jobs = CLUSTER.namespace();

  @Scenario
  void aClientOfOneReplicaAlsoGetsEventsForTheOthersJobs() throws IOException {
    int port = TestBus.freePort();
    try (EmbeddedOperator bridged = launch("bridge.port: " + port).ready();
        EmbeddedOperator other = launch("").ready()) {
      bridged.awaitLog("Listening for bridge clients");
      try (BridgeSocket client = new BridgeSocket(port)) {
        client.subscribe();
        String job;
        int count = 0;
        do {
          job = "job" + count++;
          jobs.start(tfJob(job, 1, "Never"), 1);
          for (String type : List.of("created", "running")) {
            JsonObject event = client.read().getJsonObject("body");
            assertThat(event.getMap()).containsEntry("name", job).containsEntry("type", type);
          }
          assertThat(count).as("jobs before the other replica served one").isLessThan(200);
        } while (!String.join("\n", other.log()).contains("/" + job + " "));
      }
    }
  }

  @Scenario
  void aClientWithTooManyOpenRequestsIsRefusedOneAndGetsTheRest() throws IOException {
    int port = TestBus.freePort();
    try (EmbeddedOperator operator = launch("bridge.port: " + port).ready()) {
      jobs.start(tfJob("job", 1, "Never"), 1);
      operator.awaitLog("Listening for bridge clients");
      String wait =
          "{'kind': 'TFJob', 'namespace': '%s', 'name': 'job', 'timeoutSeconds': 90}"
              .formatted(jobs.name());
      try (BridgeSocket client = new BridgeSocket(port)) {
        for (int sent = 0; sent <= 1000; sent++) {
          client.ask(BusAddress.WAIT, wait);
        }
        assertThat(client.read().getInteger("failureCode")).isEqualTo(503);

        jobs.exit("job-worker-0", 0);
        for (int answered = 0; answered < 1000; answered++) {
          assertThat(client.read().getJsonObject("body").getString("state")).isEqualTo("Succeeded");
        }
      }
    }
  }

  @Scenario
  void aWaitGetsTheOutcomeOfAJobThatItsTtlHasDeleted() throws IOException {
    int port = TestBus.freePort();
    try (EmbeddedOperator operator = launch("bridge.port: " + port).ready()) {
      String failed = runAndExpire(1);
      String succeeded = runAndExpire(0);
      operator.awaitLog("Listening for bridge clients");
      try (BridgeSocket client = new BridgeSocket(port)) {
        assertThat(outcome(client, ", 'uid': '" + failed + "'")).isEqualTo("Failed");
        assertThat(outcome(client, ", 'uid': '" + succeeded + "'")).isEqualTo("Succeeded");
        assertThat(outcome(client, "")).isEqualTo("Succeeded");
        assertThat(outcome(client, ", 'uid': 'unknown'")).isEqualTo("404");

        jobs.start(tfJob("job", 1, "Never"), 1);
        assertThat(outcome(client, ", 'timeoutSeconds': 1")).isEqualTo("408");
        assertThat(outcome(client, ", 'uid': '" + failed + "'")).isEqualTo("Failed");
      }
    }
  }

  @Scenario
  void aPortInUseStopsTheStartAndNamesTheKey() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, TestBus.LOOPBACK)) {
      assertThatThrownBy(() -> launch("bridge.port: " + taken.getLocalPort()).ready())
          .isInstanceOf(StartupException.class)
          .hasMessageContainingAll("port " + taken.getLocalPort(), "bridge.port");
    }
  }

  @Scenario
  void anUnreadableKeyStopsTheStartAndNamesTheDirectory(@TempDir Path tls) throws IOException {
    TlsIdentity good = TestBus.newIdentity();
    TestBus.save(new TlsIdentity(good.authority(), good.certificate(), "no key"), tls);

    assertThatThrownBy(() -> launch("bridge: {port: 0, tls-dir: " + tls + "}").ready())
        .isInstanceOf(StartupException.class)
        .hasMessageStartingWith(tls + " must hold");
  }

  /** Runs a job until its TTL has deleted it, and returns its UID. */
  private String runAndExpire(int exitCode) {
    jobs.start(withRunPolicy(tfJob("job", 1, "Never"), "{'ttlSecondsAfterFinished': 0}"), 1);
    String uid = ApiPaths.uidOf(jobs.job("job"));
    jobs.exit("job-worker-0", exitCode);
    eventually(() -> assertThat(jobs.job("job").isMissingNode()).isTrue());
    // This cluster has no garbage collector.
    for (String child : List.of("pods", "services")) {
      CLUSTER.call("DELETE", jobs.core(child + "/job-worker-0"), null);
    }
    return uid;
  }

  /** Sends a wait request, and returns the job's state or the failure code. */
  private String outcome(BridgeSocket client, String fields) throws IOException {
    client.ask(BusAddress.WAIT, request("job", fields));
    JsonObject reply = client.read();
    return reply.containsKey("failureCode")
        ? reply.getInteger("failureCode").toString()
        : reply.getJsonObject("body").getString("state");
  }

  private String request(String job, String fields) {
    return "{'kind': 'TFJob', 'namespace': '%s', 'name': '%s'%s}"
        .formatted(jobs.name(), job, fields);
  }

  private EmbeddedOperator launch(String configuration) {
    return EmbeddedOperator.launch(jobs, CLUSTER.kubeconfig(), configuration);
  }
}
