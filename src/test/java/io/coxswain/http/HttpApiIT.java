package io.coxswain.http;

import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Follows a real job through the API of an operator process that listens on loopback. */
class HttpApiIT {
  @Test
  void aJobIsFollowedFromItsCreationToItsDeletionWithNoToken() throws Exception {
    TestNamespace namespace = TestCluster.shared().namespace();
    ObjectNode job = Manifests.independentWorkers("mnist", 2, "ExitCode");
    job.withObject("/spec/tfReplicaSpecs/Worker/template/spec")
        .put("nodeName", "gpu-7")
        .withObject("/containers/0")
        .withArray("env")
        .add(json("{'name': 'PASSWORD', 'value': 'hunter2'}"))
        .add(json("{'name': 'KEY', 'valueFrom': {'secretKeyRef': {'name': 'vault', 'key': 'k'}}}"));
    String path = "/api/v1/jobs/" + namespace.name() + "/tfjob/mnist";

    try (CoxswainProcess operator = CoxswainProcess.serve(namespace, "--gc-ttl-after-failure=1h")) {
      ApiTestClient api = ApiTestClient.at(operator.httpPort());
      StreamedEvents events = api.events("");
      assertThat(api.get("/readyz").body()).isEqualTo("ok");
      assertThat(api.get("/healthz").body()).isEqualTo("ok");
      assertThat(api.get("/metrics").body()).contains("# TYPE");
      assertThat(api.raw("GET /api/v1/jobs", "coxswain.example")).startsWith("HTTP/1.1 403");

      namespace.start(job, 2);
      events.await("changed mnist Running");
      namespace.exit("mnist-worker-1", 1);
      events.await("changed mnist Failed");

      JsonNode detail = api.json(path);
      assertThat(api.names("?state=failed")).containsExactly("mnist");
      assertThat(Json.text(detail, "cause")).isEqualTo(namespace.status("mnist").cause());
      assertThat(Json.text(detail, "reason")).isEqualTo("PodFailed");
      assertThat(detail.at("/replicas/1/node").asString()).isEqualTo("gpu-7");
      assertThat(detail.at("/replicas/1/exitCode").asInt()).isEqualTo(1);
      assertThat(Json.time(detail, "deleteTime"))
          .isEqualTo(namespace.status("mnist").completionTime().plusSeconds(3600));
      assertThat(detail + api.get("/api/v1/jobs").body())
          .doesNotContain("PASSWORD", "hunter2", "vault", "TF_CONFIG");

      namespace.cluster().delete(namespace.pathOf("mnist"));
      events.await("deleted mnist Failed");
      assertThat(api.problem(path, 404)).contains("mnist");

      operator.signal("TERM");
      operator.awaitExit();
      assertThat(operator.log()).doesNotContain("ERROR", "Exception");
    }
  }
}
