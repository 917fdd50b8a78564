package io.coxswain.local.controlplane;

import static io.coxswain.local.host.PortAllocator.LOOPBACK;

import io.coxswain.local.LocalModeException;
import io.coxswain.local.host.FileTrees;
import io.coxswain.local.host.LoggedProcess;
import io.coxswain.local.host.PortAllocator;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Runs a real etcd and kube-apiserver in a private temporary directory, until it is closed. Once it
 * has started, any thread may use it.
 */
public final class ControlPlane implements AutoCloseable {
  private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

  /**
   * All of these must answer. A server whose {@code /readyz} passes may still lack the default
   * namespace, or still be filling its watch caches.
   */
  private static final List<String> READINESS_PATHS =
      List.of(
          "/readyz",
          "/api/v1/namespaces/default",
          "/api/v1/pods?resourceVersion=0",
          "/api/v1/services?resourceVersion=0");

  // etcd has no authentication here, so it listens only on Unix sockets in the private directory.
  // It requires their names to look like host:port.
  private static final String ETCD_SOCKET = "etcd:0";
  private static final String ETCD_URL = "unix://" + ETCD_SOCKET;
  private static final String PEER_URL = "unix://peer:0";

  private final Path directory;
  private final ControlPlaneCredentials credentials;
  private final int port = new PortAllocator().allocate();
  private final Deque<LoggedProcess> processes = new ArrayDeque<>();

  private ControlPlane(Path directory) throws IOException {
    this.directory = directory;
    this.credentials = ControlPlaneCredentials.create(directory);
  }

  /** Returns once the API server is ready. If that fails, no process or file is left behind. */
  public static ControlPlane start(KubeBinaries binaries) {
    try {
      ControlPlane plane = new ControlPlane(Files.createTempDirectory("coxswain-").toRealPath());
      try {
        plane.startEtcd(binaries.etcd());
        plane.startApiServer(binaries.apiServer());
        return plane;
      } catch (IOException | InterruptedException | RuntimeException e) {
        plane.close();
        throw e;
      }
    } catch (IOException e) {
      throw new LocalModeException("cannot start the control plane: " + e, e);
    } catch (InterruptedException e) {
      throw LocalModeException.interrupted(e);
    }
  }

  /** An administrator's kubeconfig. */
  public Path kubeconfig() {
    return credentials.kubeconfig();
  }

  /** The API server's port on 127.0.0.1. */
  public int port() {
    return port;
  }

  /** Creates a client with an administrator's rights. The caller closes it. */
  public KubernetesClient connect() {
    return new KubernetesClientBuilder().withConfig(clientConfig()).build();
  }

  /** Throws a {@link LocalModeException} if etcd or the API server has exited. */
  public synchronized void check() {
    for (LoggedProcess process : processes) {
      if (process.hasEnded()) {
        throw new LocalModeException(
            "etcd or kube-apiserver exited with code " + process.exitCode());
      }
    }
  }

  public Config clientConfig() {
    Config config = Config.fromKubeconfig(kubeconfig().toFile());
    config.setNoProxy(new String[] {LOOPBACK});
    config.setRequestRetryBackoffLimit(0);
    return config;
  }

  public ControlPlaneCredentials credentials() {
    return credentials;
  }

  public Path directory() {
    return directory;
  }

  /** Kills both programs without a graceful shutdown, and deletes their data. */
  @Override
  public synchronized void close() {
    while (!processes.isEmpty()) {
      processes.pop().close();
    }
    FileTrees.delete(directory);
  }

  private void startEtcd(Path program) throws IOException, InterruptedException {
    LoggedProcess etcd =
        launch(
            "etcd",
            List.of(
                program.toString(),
                "--data-dir=etcd",
                "--unsafe-no-fsync",
                "--listen-client-urls=" + ETCD_URL,
                "--advertise-client-urls=" + ETCD_URL,
                "--listen-peer-urls=" + PEER_URL,
                "--initial-advertise-peer-urls=" + PEER_URL,
                "--initial-cluster=default=" + PEER_URL));
    await("etcd", etcd, () -> Files.exists(directory.resolve(ETCD_SOCKET)));
  }

  private void startApiServer(Path program) throws IOException, InterruptedException {
    LoggedProcess server =
        launch(
            "kube-apiserver",
            List.of(
                program.toString(),
                "--etcd-servers=" + ETCD_URL,
                "--bind-address=" + LOOPBACK,
                "--advertise-address=" + LOOPBACK,
                "--secure-port=" + port,
                "--cert-dir=" + directory,
                "--token-auth-file=" + credentials.tokens(),
                "--authorization-mode=RBAC",
                "--service-account-issuer=https://kubernetes.default.svc",
                "--service-account-key-file=" + credentials.signingKey(),
                "--service-account-signing-key-file=" + credentials.signingKey(),
                "--service-cluster-ip-range=127.96.0.0/16",
                // Endpoints may not hold a loopback address.
                "--endpoint-reconciler-type=none",
                // These plugins depend on controllers that do not run here.
                "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition,StorageObjectInUseProtection",
                // The API server and the node authenticate each other with one certificate.
                "--kubelet-preferred-address-types=InternalIP",
                "--kubelet-certificate-authority=" + credentials.certificate(),
                "--kubelet-client-certificate=" + credentials.certificate(),
                "--kubelet-client-key=" + credentials.certificateKey()));
    await("kube-apiserver", server, () -> Files.exists(credentials.certificateKey()) && listens());
    credentials.writeKubeconfig(port);
    try (KubernetesClient client = connect()) {
      for (String path : READINESS_PATHS) {
        await("kube-apiserver", server, () -> serves(client, path));
      }
    }
  }

  private LoggedProcess launch(String name, List<String> command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    // etcd refuses to start when a variable repeats one of its flags.
    builder.environment().keySet().removeIf(variable -> variable.startsWith("ETCD_"));
    // Without this, etcd before 3.5 refuses to run on Arm.
    builder.environment().put("ETCD_UNSUPPORTED_ARCH", "arm64");
    LoggedProcess process = LoggedProcess.start(builder, directory.resolve(name + ".log"));
    processes.push(process);
    return process;
  }

  private static void await(String name, LoggedProcess process, BooleanSupplier ready)
      throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(START_TIMEOUT);
    while (!ready.getAsBoolean()) {
      if (process.endsWithin(POLL_INTERVAL)) {
        throw process.failure(name + " exited with code " + process.exitCode());
      }
      if (Instant.now().isAfter(deadline)) {
        throw process.failure(name + " was not ready after " + START_TIMEOUT.toSeconds() + " s");
      }
    }
  }

  private boolean listens() {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  private boolean serves(KubernetesClient client, String path) {
    HttpClient http = client.getHttpClient();
    HttpRequest request =
        http.newHttpRequestBuilder()
            .uri("https://" + LOOPBACK + ":" + port + path)
            .timeout(5, TimeUnit.SECONDS)
            .build();
    return http.sendAsync(request, String.class)
        .handle((response, error) -> error == null && response.isSuccessful())
        .join();
  }
}
