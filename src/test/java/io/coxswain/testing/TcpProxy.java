package io.coxswain.testing;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Forwards TCP connections to an API server, as a load balancer does, and can silently drop their
 * traffic. It does not terminate TLS. Its sockets belong to its own event loop, and tests may call
 * it from any thread.
 */
public final class TcpProxy implements AutoCloseable {
  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final NetClient client = vertx.createNetClient();
  private final AtomicInteger generation = new AtomicInteger();
  private final TestCluster cluster;
  private final int port;

  public TcpProxy(TestCluster cluster) {
    this.cluster = cluster;
    port =
        vertx
            .createNetServer()
            .connectHandler(this::connect)
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
  }

  /** Writes an administrator's kubeconfig that points at this proxy. */
  public Path kubeconfig() {
    return cluster.kubeconfig("https://127.0.0.1:" + port, cluster.token());
  }

  /**
   * Drops all further traffic on the open connections without closing them. New ones still work.
   */
  public void blackholeOpenConnections() {
    generation.incrementAndGet();
  }

  @Override
  public void close() {
    vertx.close().await();
  }

  private void connect(NetSocket downstream) {
    int openedIn = generation.get();
    downstream.pause();
    client
        .connect(cluster.plane().port(), "127.0.0.1")
        .onSuccess(
            upstream -> {
              forward(downstream, upstream, openedIn);
              forward(upstream, downstream, openedIn);
              downstream.resume();
            });
  }

  private void forward(NetSocket from, NetSocket to, int openedIn) {
    from.exceptionHandler(cause -> {})
        .handler(
            bytes -> {
              if (generation.get() == openedIn) {
                to.write(bytes);
              }
            });
  }
}
