package io.coxswain.http;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.Await;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.coxswain.view.SampleJobs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Tests authentication and authorization, with a cluster-wide operator and a real API server. */
class AccessIT {
  static final String READ_TFJOBS =
      "[{'apiGroups': ['kubeflow.org'], 'resources': ['tfjobs'], 'verbs': ['get', 'list']}]";

  private static TestCluster cluster;
  private static TestNamespace ours;
  private static TestNamespace theirs;
  private static EmbeddedOperator operator;
  private static ApiTestClient anonymous;
  private static ApiTestClient admin;
  private static ApiTestClient member;

  @BeforeAll
  static void start() {
    cluster =
        TestCluster.start(
            Stream.of("TFJob", "JAXJob")
                .map(kind -> FrameworkRegistry.named(kind).orElseThrow())
                .toList());
    ours = cluster.namespace();
    theirs = cluster.namespace();
    ours.submit(tfJob("first-ours", 1, "Never"));
    theirs.submit(tfJob("first-theirs", 1, "Never"));
    ours.of("JAXJob")
        .submit(
            json(
                "{'apiVersion': 'kubeflow.org/v1', 'kind': 'JAXJob', 'metadata': {'name':"
                    + " 'first-jax'}, 'spec': {'jaxReplicaSpecs': {'Worker': %s}}}",
                Manifests.role("jax", 1, "Never")));
    operator =
        EmbeddedOperator.launch(cluster.kubeconfig(), "http: {port: 0, auth: token}").ready();
    anonymous = ApiTestClient.at(operator.httpPort());
    admin = anonymous.as(cluster.token());
    member = account("member", READ_TFJOBS);
  }

  @AfterAll
  static void stop() {
    operator.close();
    cluster.close();
    assertThat(String.join("\n", operator.log())).doesNotContain("ERROR", member.token());
  }

  @Test
  void jobsNeedATokenThatKubernetesAccepts() {
    for (String path : List.of("/api/v1/jobs", "/api/v1/events", pathOf(ours, "first-ours"))) {
      assertThat(anonymous.problem(path, 401)).contains("Authorization: Bearer");
      assertThat(anonymous.as("made-up").problem(path, 401)).contains("does not accept");
    }
    assertThat(anonymous.get("/api/v1/jobs").headers().firstValue("www-authenticate"))
        .hasValue("Bearer");
  }

  @Test
  void probesMetricsAndThePageAreOpenUnderAnyName() throws IOException {
    for (String path : List.of("/healthz", "/readyz", "/metrics", "/")) {
      assertThat(anonymous.raw("GET " + path, "coxswain.example")).startsWith("HTTP/1.1 200");
    }
  }

  @Test
  void aListHoldsOnlyTheCallersNamespacesAndKinds() {
    assertThat(admin.names("?search=first"))
        .containsExactlyInAnyOrder("first-ours", "first-theirs", "first-jax");
    assertThat(member.names("?search=first")).containsExactly("first-ours");
    assertThat(member.names("?namespace=" + theirs.name())).isEmpty();
    assertThat(anonymous.as(ours.account("stranger")).names("")).isEmpty();
  }

  @Test
  void aRefusalDoesNotRevealWhetherTheJobExists() {
    assertThat(Json.text(member.json(pathOf(ours, "first-ours")), "name")).isEqualTo("first-ours");
    assertThat(member.problem(pathOf(ours, "missing"), 404)).contains("There is no");
    assertThat(member.problem(pathOf(theirs, "first-theirs"), 403)).contains(":member may not");
    assertThat(member.problem(pathOf(theirs, "missing"), 403)).contains(":member may not");
  }

  @Test
  void permissionToGetOneJobShowsOnlyThatJob() {
    ApiTestClient guest =
        account("guest", READ_TFJOBS.replace("}", ", 'resourceNames': ['first-ours']}"));

    assertThat(guest.get(pathOf(ours, "first-ours")).statusCode()).isEqualTo(200);
    assertThat(guest.get(pathOf(ours, "another")).statusCode()).isEqualTo(403);
    assertThat(guest.names("")).isEmpty();
  }

  @Test
  void aStreamHoldsOnlyWhatTheCallerMaySeeAtTheTime() {
    ApiTestClient revoked = account("leaver", READ_TFJOBS);
    try (StreamedEvents all = admin.events("?search=streamed");
        StreamedEvents staying = member.events("?search=streamed");
        StreamedEvents leaving = revoked.events("?search=streamed")) {
      theirs.submit(tfJob("streamed-theirs", 1, "Never"));
      all.await("changed streamed-theirs Pending");
      ours.submit(tfJob("streamed-ours", 1, "Never"));
      leaving.await("changed streamed-ours Pending");

      cluster.delete(
          "/apis/rbac.authorization.k8s.io/v1/namespaces/" + ours.name() + "/rolebindings/leaver");
      eventually(() -> assertThat(revoked.names("")).isEmpty());
      ours.submit(tfJob("streamed-later", 1, "Never"));
      staying.await("changed streamed-later Pending");
      cluster.delete(ours.pathOf("streamed-later"));
      staying.await("deleted streamed-later Pending");

      assertThat(staying.seen()).noneMatch(event -> event.contains("theirs"));
      assertThat(leaving.seen()).containsOnly("changed streamed-ours Pending");
    }
  }

  @Test
  void anOperatorThatMayNotReviewTokensShowsNothingToAnyone() {
    try (TestHttpServer server =
        new TestHttpServer(cluster.kubeconfig(cluster.address(), ours.account("powerless")))) {
      server.put(SampleJobs.of("private", JobState.RUNNING, ""));

      assertThat(new ApiTestClient(server.page(), cluster.token()).problem("/api/v1/jobs", 503))
          .contains("TokenReview");
    }
  }

  @Test
  void anOperatorThatMayNotReviewAccessShowsNothingEither() {
    String token = ours.account("half");
    String rbac = "/apis/rbac.authorization.k8s.io/v1/";
    cluster.post(
        rbac + "clusterroles",
        json(
            "{'metadata': {'name': 'half'}, 'rules': [{'apiGroups': ['authentication.k8s.io'],"
                + " 'resources': ['tokenreviews'], 'verbs': ['create']}]}"));
    cluster.post(
        rbac + "clusterrolebindings",
        json(
            "{'metadata': {'name': 'half'}, 'roleRef': {'kind': 'ClusterRole', 'name': 'half'},"
                + " 'subjects': [{'kind': 'ServiceAccount', 'name': 'half', 'namespace': '%s'}]}",
            ours.name()));
    try (TestHttpServer server = new TestHttpServer(cluster.kubeconfig(cluster.address(), token))) {
      server.put(SampleJobs.of("private", JobState.RUNNING, ""));
      ApiTestClient api = new ApiTestClient(server.page(), cluster.token());

      eventually(
          () -> assertThat(api.problem("/api/v1/jobs", 503)).contains("SubjectAccessReview"));
      assertThat(api.problem("/api/v1/jobs/ml/tfjob/private", 503)).contains("SubjectAccessReview");
      StreamedEvents events = api.events("");
      server.put(SampleJobs.of("private", JobState.FAILED, ""));
      eventually(() -> assertThat(events.hasEnded()).isTrue());
      assertThat(events.seen()).isEmpty();
    }
  }

  @Test
  void wrongTokensWhoseReviewsHangDoNotLockOutAGoodOne() throws IOException {
    List<Socket> flood = new ArrayList<>();
    try (FaultProxy proxy = new FaultProxy(cluster);
        TestHttpServer server = new TestHttpServer(proxy.kubeconfig())) {
      FaultProxy.Rule hanging = proxy.on("tokenreviews", 64, FaultProxy.Fault.SWALLOW);
      for (int count = 0; count < 200; count++) {
        flood.add(list(server, "127.0.0.2", "wrong-" + count));
      }
      hanging.awaitHits(64);

      try (Socket good = list(server, "127.0.0.1", member.token())) {
        assertThat(new String(good.getInputStream().readAllBytes(), UTF_8))
            .startsWith("HTTP/1.1 200");
      }
    } finally {
      for (Socket socket : flood) {
        socket.close();
      }
    }
  }

  private static Socket list(TestHttpServer server, String from, String token) throws IOException {
    Socket socket =
        new Socket(
            server.page().getHost(), server.page().getPort(), InetAddress.getByName(from), 0);
    socket.setSoTimeout((int) Await.LIMIT.toMillis());
    String request =
        "GET /api/v1/jobs HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
            + ("Authorization: Bearer " + token + "\r\n\r\n");
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  @Test
  void oneNamespaceIsFoundAmongMany() {
    try (TestHttpServer server = new TestHttpServer(cluster.kubeconfig())) {
      server.put(SampleJobs.many(100, ""));
      server.put(SampleJobs.of(ours.name(), "TFJob", "needle", JobState.RUNNING, ""));

      assertThat(new ApiTestClient(server.page(), member.token()).names(""))
          .containsExactly("needle");
    }
  }

  /**
   * Creates an account with these rules and returns its token. It waits until the API server
   * applies the rules, because the operator would otherwise cache a refusal.
   */
  static String grantedToken(TestNamespace namespace, String name, String rules) {
    String token = namespace.account(name);
    namespace.grant(name, rules);
    ObjectNode review =
        json(
            "{'spec': {'user': 'system:serviceaccount:%1$s:%2$s', 'resourceAttributes': {'verb':"
                + " 'get', 'group': 'kubeflow.org', 'resource': 'tfjobs', 'namespace': '%1$s',"
                + " 'name': 'first-ours'}}}",
            namespace.name(), name);
    String path = "/apis/authorization.k8s.io/v1/subjectaccessreviews";
    eventually(
        () ->
            assertThat(namespace.cluster().post(path, review).at("/status/allowed").asBoolean())
                .isTrue());
    return token;
  }

  private static ApiTestClient account(String name, String rules) {
    return anonymous.as(grantedToken(ours, name, rules));
  }

  private static String pathOf(TestNamespace namespace, String job) {
    return "/api/v1/jobs/" + namespace.name() + "/TFJob/" + job;
  }
}
