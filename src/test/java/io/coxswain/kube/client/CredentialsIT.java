package io.coxswain.kube.client;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.testing.ApiServerRestarter;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.FaultProxy.Fault;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.interfaces.ECPrivateKey;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Tests each kind of credential, and the rotation of tokens, on a real API server. */
class CredentialsIT {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final String EVERYTHING =
      "[{'apiGroups': ['*'], 'resources': ['*'], 'verbs': ['*']}]";

  @Scenario
  void aPodsRotatedTokenIsPickedUp(@TempDir Path mount) throws IOException {
    TestNamespace jobs = CLUSTER.namespace();
    String old = grantedAccount(jobs, "old");
    String fresh = grantedAccount(jobs, "fresh");
    Path token = Files.writeString(mount.resolve("token"), old);
    String authority = Config.fromKubeconfig(CLUSTER.kubeconfig().toFile()).getCaCertData();
    Path certificate = Files.write(mount.resolve("ca.crt"), Base64.getDecoder().decode(authority));
    Map<String, String> pod =
        Map.of(
            "KUBECONFIG", mount.resolve("none").toString(),
            "KUBERNETES_SERVICE_HOST", "127.0.0.1",
            "KUBERNETES_SERVICE_PORT", Integer.toString(CLUSTER.plane().port()),
            "KUBERNETES_CERTS_CA_FILE", certificate.toString(),
            "KUBERNETES_AUTH_SERVICEACCOUNT_TOKEN", token.toString());
    try (CoxswainProcess operator =
        CoxswainProcess.launch(pod, "run", "--kinds=TFJob", "--namespace=" + jobs.name())) {
      operator.awaitLog("Serving TFJob");
      Files.writeString(token, fresh);
      CLUSTER.delete(jobs.core("serviceaccounts/old"));
      JsonNode review = json("{'spec': {'token': '%s'}}", old);
      eventually(
          () ->
              assertThat(
                      CLUSTER
                          .post("/apis/authentication.k8s.io/v1/tokenreviews", review)
                          .at("/status/authenticated")
                          .asBoolean(false))
                  .isFalse());

      jobs.start(tfJob("j", 1, "Never"), 1);
      assertThat(operator.log()).doesNotContain("ERROR", old, fresh);
    }
  }

  @Scenario
  void aKubeconfigsTokenFileIsReadAgainUntilItHoldsTheNewToken(@TempDir Path folder)
      throws IOException {
    TestNamespace jobs = CLUSTER.namespace();
    String fresh = grantedAccount(jobs, "fresh");
    Path token = Files.writeString(folder.resolve("token"), CLUSTER.token() + "\n");
    try (FaultProxy proxy = new FaultProxy(CLUSTER);
        EmbeddedOperator operator =
            EmbeddedOperator.launch(
                    jobs,
                    CLUSTER.kubeconfig(
                        proxy.address(), Json.object().put("tokenFile", token.toString())))
                .ready()) {
      Files.writeString(token, "");
      FaultProxy.Rule requests =
          proxy.on(
              "^PUT .*/leases/",
              (request, server) ->
                  (request.getHeader("authorization").endsWith(fresh)
                          ? Fault.PASS
                          : Fault.answer(401, "Unauthorized"))
                      .apply(request, server));
      operator.awaitLog("Keeping the credentials in use");
      requests.awaitHits(requests.hits().size() + 3);
      Files.writeString(token, fresh);

      String lease = "/apis/coordination.k8s.io/v1/namespaces/" + jobs.name() + "/leases";
      JsonNode before = CLUSTER.get(lease).path("items");
      eventually(() -> assertThat(CLUSTER.get(lease).path("items")).isNotEqualTo(before));
      jobs.start(tfJob("j", 1, "Never"), 1);
      operator.assertSaidOnce("Keeping the credentials in use");
    }
  }

  @Scenario
  void aKubeconfigThatImpersonatesHasOnlyThatUsersRights() {
    Path kubeconfig =
        CLUSTER.kubeconfig(
            CLUSTER.address(), Json.object().put("token", CLUSTER.token()).put("as", "nobody"));

    assertThatThrownBy(
            () -> EmbeddedOperator.launch(CLUSTER.namespace(), kubeconfig).ready().close())
        .hasMessageContaining("this account may not");
  }

  @Scenario
  void anEllipticClientKeyWorksInEitherForm(@TempDir Path folder) throws Exception {
    KeyStore.PrivateKeyEntry client = newAdministrator(folder);
    String certificate = pem("CERTIFICATE", client.getCertificate().getEncoded());
    ECPrivateKey key = (ECPrivateKey) client.getPrivateKey();
    byte[] sec1 =
        HexFormat.of()
            .parseHex("30310201010420%064xa00a06082a8648ce3d030107".formatted(key.getS()));
    try (TestCluster cluster =
            TestCluster.start(List.of(FrameworkRegistry.named("TFJob").orElseThrow()));
        ApiServerRestarter server = new ApiServerRestarter(cluster)) {
      server.kill();
      server.start("--client-ca-file=" + Files.writeString(folder.resolve("ca.crt"), certificate));

      for (String form :
          List.of(pem("PRIVATE KEY", key.getEncoded()), pem("EC PRIVATE KEY", sec1))) {
        JsonNode user =
            Json.object()
                .put("client-certificate-data", certificate.getBytes(UTF_8))
                .put("client-key-data", form.getBytes(UTF_8));
        TestNamespace jobs = cluster.namespace();
        try (EmbeddedOperator operator =
            EmbeddedOperator.launch(jobs, cluster.kubeconfig(cluster.address(), user)).ready()) {
          jobs.start(tfJob("j", 1, "Never"), 1);
          assertThat(operator.log()).allMatch(line -> line.startsWith("INFO"));
        }
      }
    }
  }

  private static String grantedAccount(TestNamespace jobs, String name) {
    jobs.grant(name, EVERYTHING);
    jobs.awaitRight(name, "get", true);
    return jobs.account(name);
  }

  /** Generates a P-256 key with a self-signed certificate in the group system:masters. */
  private static KeyStore.PrivateKeyEntry newAdministrator(Path folder) throws Exception {
    String password = "changeit";
    Path store = folder.resolve("client.p12");
    ProcessBuilder keytool =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool
        .command()
        .addAll(
            List.of("-genkeypair", "-alias", "client", "-keyalg", "EC", "-groupname", "secp256r1"));
    keytool
        .command()
        .addAll(
            List.of(
                "-dname",
                "CN=client,O=system:masters",
                "-keystore",
                store.toString(),
                "-storepass",
                password));
    assertThat(keytool.start().waitFor()).isZero();
    return (KeyStore.PrivateKeyEntry)
        KeyStore.getInstance(store.toFile(), password.toCharArray())
            .getEntry("client", new KeyStore.PasswordProtection(password.toCharArray()));
  }

  private static String pem(String label, byte[] content) {
    String body = Base64.getMimeEncoder(64, "\n".getBytes(UTF_8)).encodeToString(content);
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted(label, body);
  }
}
