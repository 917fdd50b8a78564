package io.coxswain.http;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.kube.StartupException;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.coxswain.tls.SelfSignedCertificate;
import io.coxswain.tls.TlsIdentity;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.io.TempDir;

/** Tests HTTPS with a certificate from the user and with a generated one. */
class HttpsIT {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final Pattern PORT = Pattern.compile("Listening for HTTPS on port (\\d+)");

  private final TestNamespace ns = CLUSTER.namespace();

  @Scenario
  void aGivenCertificateIsServedAndReloadedOnceBothOfItsFilesHaveChanged(@TempDir Path directory)
      throws Exception {
    TlsIdentity first = newIdentity();
    TlsIdentity second = newIdentity();
    Files.writeString(directory.resolve("tls.crt"), first.certificate());
    Files.writeString(directory.resolve("tls.key"), first.key());
    ns.submit(Manifests.tfJob("mnist", 1, "Never"));
    try (EmbeddedOperator operator = launch("http.tls-dir: " + directory).ready()) {
      assertThat(get(operator, first.certificate(), "/api/v1/jobs")).contains("mnist");
      assertThat(get(operator, first.certificate(), "/")).contains("<title>");

      Files.writeString(directory.resolve("tls.crt"), second.certificate());
      operator.awaitLog("the key is not the certificate's");
      assertThat(get(operator, first.certificate(), "/readyz")).isEqualTo("ok");

      Files.writeString(directory.resolve("tls.key"), second.key());
      operator.awaitLog("Reloaded the HTTPS certificate");
      assertThat(get(operator, second.certificate(), "/api/v1/jobs")).contains("mnist");
      assertThatThrownBy(() -> get(operator, first.certificate(), "/readyz"))
          .isInstanceOf(SSLHandshakeException.class);
    }
  }

  @Scenario
  void replicasShareAGeneratedCertificateUntilOneIsGivenOrTheSecretIsEmptied() throws Exception {
    String secret = ns.core("secrets/https");
    CLUSTER.post(ns.core("secrets"), json("{'metadata': {'name': 'https'}}"));
    String key = "http.tls-secret: " + ns.name() + "/https";
    try (EmbeddedOperator one = launch(key).ready();
        EmbeddedOperator other = launch(key).ready()) {
      String generated = authorityIn(secret);
      assertThat(get(one, generated, "/readyz")).isEqualTo("ok");
      assertThat(get(other, generated, "/readyz")).isEqualTo("ok");

      TlsIdentity given = newIdentity();
      var change = Json.object();
      change.putObject("data").putNull("ca.crt");
      change
          .putObject("stringData")
          .put("tls.crt", given.certificate())
          .put("tls.key", given.key());
      CLUSTER.patch(secret, change);

      for (EmbeddedOperator replica : List.of(one, other)) {
        replica.awaitLog("Reloaded the HTTPS certificate");
        assertThat(get(replica, given.certificate(), "/readyz")).isEqualTo("ok");
      }

      CLUSTER.patch(secret, json("{'data': null}"));
      eventually(() -> assertThat(authorityIn(secret)).isNotEmpty().isNotEqualTo(generated));
      for (EmbeddedOperator replica : List.of(one, other)) {
        eventually(
            () ->
                assertThat(replica.log()).filteredOn(line -> line.contains("Reloaded")).hasSize(2));
        assertThat(get(replica, authorityIn(secret), "/readyz")).isEqualTo("ok");
      }
    }
  }

  @Scenario
  void withNoCertificateGivenTheLogNamesTheGeneratedOne() throws Exception {
    try (EmbeddedOperator operator = launch("http.tls-names: coxswain.example").ready()) {
      Certificate served = certificateAt(Integer.parseInt(portOf(operator)));
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(served.getEncoded());

      operator.assertSaidOnce(HexFormat.ofDelimiter(":").withUpperCase().formatHex(digest));
      assertThat(((X509Certificate) served).getSubjectAlternativeNames())
          .<Object>map(name -> name.get(1))
          .containsExactly("coxswain.example", "localhost", "127.0.0.1", "0:0:0:0:0:0:0:1");
    }
  }

  @Scenario
  void aCertificateThatCannotBeUsedStopsTheStart(@TempDir Path directory) throws IOException {
    Files.writeString(directory.resolve("tls.crt"), newIdentity().certificate());
    assertThatThrownBy(() -> launch("http.tls-dir: " + directory).ready())
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("cannot read " + directory.resolve("tls.key"));

    Files.writeString(directory.resolve("tls.key"), "no key");
    assertThatThrownBy(() -> launch("http.tls-dir: " + directory).ready())
        .isInstanceOf(StartupException.class)
        .hasMessageStartingWith(directory + " must hold tls.crt");

    assertThatThrownBy(() -> launch("http.tls-secret: " + ns.name() + "/absent").ready())
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("absent does not exist");
  }

  private EmbeddedOperator launch(String line) {
    return EmbeddedOperator.launch(ns, CLUSTER.kubeconfig(), "http.tls-port: 0", line);
  }

  private static String authorityIn(String secret) {
    String stored = Json.text(CLUSTER.get(secret).path("data"), "ca.crt");
    return new String(Base64.getDecoder().decode(stored), UTF_8);
  }

  private static TlsIdentity newIdentity() {
    return SelfSignedCertificate.forServer(List.of("localhost"));
  }

  private static String portOf(EmbeddedOperator operator) {
    return PORT.matcher(operator.log().toString()).results().findFirst().orElseThrow().group(1);
  }

  private static Certificate certificateAt(int port) throws IOException, GeneralSecurityException {
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, InsecureTrustManagerFactory.INSTANCE.getTrustManagers(), null);
    try (SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket("127.0.0.1", port)) {
      return socket.getSession().getPeerCertificates()[0];
    }
  }

  private static String get(EmbeddedOperator operator, String trusted, String path)
      throws IOException, InterruptedException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    store.setCertificateEntry(
        "server",
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(trusted.getBytes(UTF_8))));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    URI address = URI.create("https://localhost:" + portOf(operator) + path);
    return HttpClient.newBuilder()
        .sslContext(tls)
        .build()
        .send(HttpRequest.newBuilder(address).build(), BodyHandlers.ofString())
        .body();
  }
}
