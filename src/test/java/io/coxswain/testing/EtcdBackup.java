package io.coxswain.testing;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A copy of a cluster's etcd data, and the way back to it. The cluster must be the caller's own.
 */
public final class EtcdBackup implements AutoCloseable {
  private final Path directory;
  private final List<String> command = new ArrayList<>();
  private ProcessHandle etcd;

  /** Stops etcd for as long as it takes to copy its data. */
  public EtcdBackup(TestCluster cluster) throws IOException, InterruptedException {
    directory = cluster.kubeconfig().getParent().toRealPath();
    etcd = ProcessHandle.current().children().filter(this::isEtcd).findFirst().orElseThrow();
    command.add(etcd.info().command().orElseThrow());
    command.addAll(List.of(etcd.info().arguments().orElseThrow()));
    close();
    assertThat(start(List.of("cp", "-a", "etcd", "etcd-backup")).waitFor()).isZero();
    startEtcd();
    eventually(() -> assertThat(cluster.call("GET", "/readyz/etcd", null).code()).isEqualTo(200));
  }

  /** The API server must be down meanwhile, as in any restore. */
  public void restore() throws IOException {
    close();
    Files.move(directory.resolve("etcd"), directory.resolve("etcd-lost"));
    Files.move(directory.resolve("etcd-backup"), directory.resolve("etcd"));
    startEtcd();
  }

  @Override
  public void close() {
    etcd.destroyForcibly();
    etcd.onExit().join();
  }

  /** A killed etcd leaves its sockets behind. */
  private void startEtcd() throws IOException {
    Files.deleteIfExists(directory.resolve("etcd:0"));
    Files.deleteIfExists(directory.resolve("peer:0"));
    etcd = start(command).toHandle();
  }

  private Process start(List<String> words) throws IOException {
    return new ProcessBuilder(words)
        .directory(directory.toFile())
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("backup.log").toFile())
        .start();
  }

  /** Every cluster's etcd has the same arguments, so only its working directory tells it apart. */
  private boolean isEtcd(ProcessHandle process) {
    try {
      return process.info().command().orElse("").endsWith("/etcd")
          && Files.isSameFile(Path.of("/proc/" + process.pid() + "/cwd"), directory);
    } catch (IOException e) {
      return false;
    }
  }
}
