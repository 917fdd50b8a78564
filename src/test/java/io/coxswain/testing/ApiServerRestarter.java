package io.coxswain.testing;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Kills a cluster's kube-apiserver and starts it again, on the same port and the same etcd. */
public final class ApiServerRestarter implements AutoCloseable {
  private final TestCluster cluster;
  private final List<String> command = new ArrayList<>();
  private ProcessHandle server;

  /** Do not pass the shared cluster, which other tests are using. */
  public ApiServerRestarter(TestCluster cluster) {
    this.cluster = cluster;
    String port = "--secure-port=" + cluster.plane().port();
    server =
        ProcessHandle.current()
            .children()
            .filter(child -> argumentsOf(child).contains(port))
            .findFirst()
            .orElseThrow();
    command.add(server.info().command().orElseThrow());
    command.addAll(argumentsOf(server));
  }

  public void kill() {
    server.destroyForcibly();
    server.onExit().join();
  }

  /** Starts the API server with any extra flags, and waits until it is ready. */
  public void start(String... moreFlags) throws IOException {
    Path directory = cluster.kubeconfig().getParent();
    server =
        new ProcessBuilder(Stream.concat(command.stream(), Stream.of(moreFlags)).toList())
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("restarted.log").toFile())
            .start()
            .toHandle();
    eventually(
        () ->
            assertThatCode(
                    () -> assertThat(cluster.call("GET", "/readyz", null).code()).isEqualTo(200))
                .doesNotThrowAnyException());
  }

  @Override
  public void close() {
    kill();
  }

  private static List<String> argumentsOf(ProcessHandle process) {
    return process.info().arguments().map(List::of).orElse(List.of());
  }
}
