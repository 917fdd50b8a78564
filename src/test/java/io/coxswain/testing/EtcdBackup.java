package io.coxswain.testing;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Backs up a cluster's etcd data and restores it later. Both steps stop etcd, so do not use this on
 * the shared cluster.
 */
public final class EtcdBackup implements AutoCloseable {
  private final Path directory;
  private final List<String> command = new ArrayList<>();
  private ProcessHandle etcd;

  /** Takes the backup. etcd is stopped while its data is copied. */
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

  /** Replaces etcd's data with the backup. As in any restore, stop the API server first. */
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

  /** Starts etcd again, after deleting the socket files that the killed process left behind. */
  private void startEtcd() throws IOException {
    Files.deleteIfExists(directory.resolve("etcd:0"));
    Files.deleteIfExists(directory.resolve("peer:0"));
    etcd = start(command).toHandle();
  }

  private Process start(List<String> commandLine) throws IOException {
    return new ProcessBuilder(commandLine)
        .directory(directory.toFile())
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("backup.log").toFile())
        .start();
  }

  /**
   * Every cluster's etcd has the same arguments, so only the working directory identifies this one.
   */
  private boolean isEtcd(ProcessHandle process) {
    try {
      return process.info().command().orElse("").endsWith("/etcd")
          && Files.isSameFile(Path.of("/proc/" + process.pid() + "/cwd"), directory);
    } catch (IOException e) {
      return false;
    }
  }
}
