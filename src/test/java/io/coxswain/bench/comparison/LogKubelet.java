package io.coxswain.bench.comparison;

import static io.coxswain.testing.Manifests.json;

import io.coxswain.local.host.PortAllocator;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;

/** A node whose kubelet only serves a traceback as every container's log, on loopback. */
final class LogKubelet implements AutoCloseable {
  private static final String NODE = "node";
  private static final String LOG =
      "step 1 loss 0.5\n".repeat(200)
          + """
          Traceback (most recent call last):
            File "train.py", line 43, in <module>
          RuntimeError: CUDA error: unspecified launch failure
          """;

  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));

  LogKubelet(TestCluster cluster) {
    PemKeyCertOptions identity =
        new PemKeyCertOptions()
            .setCertPath(cluster.plane().credentials().certificate().toString())
            .setKeyPath(cluster.plane().credentials().certificateKey().toString());
    int port =
        vertx
            .createHttpServer(new HttpServerOptions().setSsl(true).setKeyCertOptions(identity))
            .requestHandler(request -> request.response().end(LOG))
            .listen(0, PortAllocator.LOOPBACK)
            .await()
            .actualPort();
    cluster.post(
        "/api/v1/nodes",
        json(
            "{'metadata': {'name': '%s'}, 'status': {'addresses': [{'type': 'InternalIP',"
                + " 'address': '%s'}], 'daemonEndpoints': {'kubeletEndpoint': {'Port': %d}},"
                + " 'conditions': [{'type': 'Ready', 'status': 'True'}]}}",
            NODE, PortAllocator.LOOPBACK, port));
  }

  void bind(TestNamespace namespace, String pod) {
    namespace
        .cluster()
        .post(
            namespace.core("pods/" + pod + "/binding"),
            json("{'metadata': {'name': '%s'}, 'target': {'name': '%s'}}", pod, NODE));
  }

  @Override
  public void close() {
    vertx.close().await();
  }
}
