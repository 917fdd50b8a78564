package io.coxswain.testing;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Carries TLS to an API server untouched, as a load balancer does, and can lose its connections.
 */
public final class DyingRoute implements AutoCloseable {
  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final NetClient client = vertx.createNetClient();
  private final AtomicInteger deaths = new AtomicInteger();
  private final TestCluster cluster;
  private final int port;

  public DyingRoute(TestCluster cluster) {
    this.cluster = cluster;
    port =
        vertx
            .createNetServer()
            .connectHandler(this::connect)
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
  }

  /** An administrator's, by way of this route. */
  public Path kubeconfig() {
    return cluster.kubeconfig("https://127.0.0.1:" + port, cluster.token());
  }

  /** The open connections stay open, and carry nothing more. New ones work. */
  public void die() {
    deaths.incrementAndGet();
  }

  @Override
  public void close() {
    vertx.close().await();
  }

  private void connect(NetSocket near) {
    int born = deaths.get();
    near.pause();
    client
        .connect(cluster.plane().port(), "127.0.0.1")
        .onSuccess(
            far -> {
              carry(near, far, born);
              carry(far, near, born);
              near.resume();
            });
  }

  private void carry(NetSocket from, NetSocket to, int born) {
    from.exceptionHandler(cause -> {})
        .handler(
            bytes -> {
              if (deaths.get() == born) {
                to.write(bytes);
              }
            });
  }
}
