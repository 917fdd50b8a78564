package io.coxswain.bus.hazelcast;

import io.coxswain.bus.ListenAddress;
import io.coxswain.tls.SelfSignedCertificate;
import io.coxswain.tls.TlsIdentity;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Provides ports, keys and members for tests of the event bus, all on loopback. */
public final class TestBus {
  public static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private TestBus() {}

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, LOOPBACK)) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static TlsIdentity newIdentity() {
    return SelfSignedCertificate.forEventBus();
  }

  public static Path save(TlsIdentity identity, Path directory) throws IOException {
    Files.writeString(directory.resolve(TlsIdentity.AUTHORITY), identity.authority());
    Files.writeString(directory.resolve(TlsIdentity.CERTIFICATE), identity.certificate());
    Files.writeString(directory.resolve(TlsIdentity.KEY), identity.key());
    return directory;
  }

  /** Joins the bus from this JVM. The caller must close the result. */
  public static Vertx join(String member, TlsIdentity identity) {
    return HazelcastMember.join(
            new VertxOptions(), options(freePort(), member), Optional.of(identity))
        .await();
  }

  static ClusterOptions options(int port, String member) {
    return new ClusterOptions(
        "coxswain",
        new ListenAddress(LOOPBACK, 0),
        new ListenAddress(LOOPBACK, port),
        List.of(member),
        Optional.empty(),
        Optional.empty());
  }
}
