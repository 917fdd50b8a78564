package io.coxswain.kube.client;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.StartupException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.LocalPortForward;
import io.fabric8.kubernetes.client.vertx5.TlsWarmup;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClientFactory;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;

/** A port on this machine's loopback address that leads to a pod's, through the API server. */
public final class PortForward implements AutoCloseable {
  private final KubernetesClient client;
  private final LocalPortForward forward;

  private PortForward(KubernetesClient client, LocalPortForward forward) {
    this.client = client;
    this.forward = forward;
  }

  static PortForward open(Vertx vertx, Config loaded, String namespace, String pod, int port) {
    // With a fixed token fabric8 does not load the kubeconfig again, in its own way.
    Config config =
        new ConfigBuilder(loaded)
            .withOauthToken(AuthHeaders.tokenOf(loaded))
            .withRequestRetryBackoffLimit(0)
            .build();
    Vertx5HttpClientFactory factory = new Vertx5HttpClientFactory(vertx);
    factory.setTlsWarmup(TlsWarmup.OFF);
    KubernetesClient client =
        new KubernetesClientBuilder().withConfig(config).withHttpClientFactory(factory).build();
    try {
      return new PortForward(
          client,
          client
              .pods()
              .inNamespace(namespace)
              .withName(pod)
              .portForward(port, InetAddress.getLoopbackAddress(), 0));
    } catch (RuntimeException e) {
      client.close();
      throw new StartupException(
          "cannot forward a port to the pod %s/%s: %s".formatted(namespace, pod, e.getMessage()),
          e);
    }
  }

  public InetSocketAddress address() {
    return new InetSocketAddress(forward.getLocalAddress(), forward.getLocalPort());
  }

  /** Why the API server refused a connection. The local end only sees it close. */
  public Optional<String> refusal() {
    return forward.getServerThrowables().stream()
        .map(cause -> requireNonNullElse(cause.getMessage(), cause.toString()))
        .findFirst();
  }

  @Override
  public void close() {
    try (client) {
      forward.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
