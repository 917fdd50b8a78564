package io.coxswain.local.node;

import static io.coxswain.local.node.EnvVariable.Origin.LITERAL;
import static io.coxswain.local.node.EnvVariable.Origin.OWN_HOST;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicaAddressRewriterTest {
  private final ReplicaPorts ports = new ReplicaPorts();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "j-worker-1",
        "j-worker-1.ml",
        "j-worker-1.ml.svc",
        "j-worker-1.ml.svc.cluster.local",
        "j-worker-1.j",
        "j-worker-1.j.ml.svc",
        "j-worker-1.j.ml.svc.cluster.local"
      })
  void everySpellingOfAReplicaLeadsToTheSamePort(String host) {
    assertThat(environment("j-worker-0", literal("TF_CONFIG", "[\"" + host + ":2222\"]")))
        .containsEntry("TF_CONFIG", "[\"" + address("j-worker-1", 2222) + "\"]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "example.org:2222",
        "other-worker-0:2222",
        "my-j-worker-0:2222",
        "j-worker-0.elsewhere.svc:2222",
        "/data/j-worker-0",
        "j-worker-0",
        "$(UNKNOWN):2222"
      })
  void otherTextIsLeftAlone(String text) {
    assertThat(environment("j-worker-0", literal("VALUE", text))).containsEntry("VALUE", text);
  }

  @Test
  void replicasNamespacesAndPortsDoNotCollide() {
    assertThat(
            List.of(
                ports.localPortFor("ml", "peer", "j-worker-0", 2222),
                ports.localPortFor("ml", "peer", "j-worker-1", 2222),
                ports.localPortFor("ml", "peer", "k-worker-0", 2222),
                ports.localPortFor("ml", "peer", "j-worker-0", 2223),
                ports.localPortFor("other", "peer", "j-worker-0", 2222)))
        .doesNotHaveDuplicates();
  }

  @Test
  void aHostAndAPortInSeparateVariablesAreMappedTogether() {
    String port = Integer.toString(ports.localPortFor("ml", "peer", "j-master-0", 23456));

    assertThat(
            environment(
                "j-worker-0",
                literal("MASTER_PORT", "23456"),
                literal("MASTER_ADDR", "j-master-0"),
                literal("COORDINATOR_ADDRESS", "j-master-0.j"),
                literal("COORDINATOR_PORT", "23456"),
                literal("URL", "tcp://$(MASTER_ADDR):$(MASTER_PORT)"),
                literal("METRICS_PORT", "23456")))
        .isEqualTo(
            Map.of(
                "MASTER_PORT",
                port,
                "MASTER_ADDR",
                "127.0.0.1",
                "COORDINATOR_ADDRESS",
                "127.0.0.1",
                "COORDINATOR_PORT",
                port,
                "URL",
                "tcp://127.0.0.1:" + port,
                "METRICS_PORT",
                "23456"));
  }

  @Test
  void aPodThatNamesItselfByItsAddressAgreesWithItsPeers() {
    var own =
        environment(
            "j-worker-0",
            new EnvVariable("POD_IP_DUMMY", "127.0.0.1", OWN_HOST),
            literal("PADDLE_MASTER", "$(POD_IP_DUMMY):36543"));
    var peers = environment("j-worker-1", literal("PADDLE_MASTER", "j-worker-0:36543"));

    assertThat(own.get("PADDLE_MASTER"))
        .isEqualTo(peers.get("PADDLE_MASTER"))
        .isEqualTo(address("j-worker-0", 36543));
  }

  private String address(String replica, int port) {
    return "127.0.0.1:" + ports.localPortFor("ml", "peer", replica, port);
  }

  private Map<String, String> environment(String podName, EnvVariable... variables) {
    Pod pod =
        new PodBuilder()
            .withNewSpec()
            .endSpec()
            .withNewMetadata()
            .withNamespace("ml")
            .withName(podName)
            .addToLabels("training.kubeflow.org/job-name", "j")
            .endMetadata()
            .build();
    List<EnvVariable> declared = List.of(variables);
    ReplicaAddressRewriter addresses = new ReplicaAddressRewriter(pod, declared, ports);
    return EnvVariable.resolve(declared.stream().map(addresses::localize).toList());
  }

  private static EnvVariable literal(String name, String value) {
    return new EnvVariable(name, value, LITERAL);
  }
}
