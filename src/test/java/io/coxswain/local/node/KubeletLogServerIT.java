package io.coxswain.local.node;

import static io.coxswain.local.node.TestNode.CLIENT;
import static io.coxswain.local.node.TestNode.PLANE;
import static io.coxswain.local.node.TestNode.await;
import static io.coxswain.local.node.TestNode.awaitPhase;
import static io.coxswain.local.node.TestNode.pod;
import static io.coxswain.local.node.TestNode.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.LogWatch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubeletLogServerIT {
  @Test
  void logsAreReadAndFollowedThroughTheApiServer(@TempDir Path directory) throws IOException {
    Path gate = directory.resolve("gate");
    run(
        "talking",
        "Never",
        "echo one; echo two; until [ -e " + gate + " ]; do sleep 0.1; done; echo three");
    awaitPhase("talking", "Running");
    var followed = new ByteArrayOutputStream();

    try (LogWatch watch = pod("talking").watchLog(followed)) {
      await().until(() -> followed.toString(StandardCharsets.UTF_8).equals("one\ntwo\n"));
      assertThat(pod("talking").usingTimestamps().tailingLines(1).getLog())
          .matches("\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}\\.\\d{9}Z two\n");
      Files.createFile(gate);
      await().until(() -> watch.onClose().toCompletableFuture().isDone());
    }

    assertThat(followed.toString(StandardCharsets.UTF_8)).isEqualTo("one\ntwo\nthree\n");
  }

  @Test
  void theLogPortRefusesAClientWithoutTheApiServersKey() {
    var status = CLIENT.nodes().withName(LocalNode.NAME).get().getStatus();
    Config config = PLANE.clientConfig();
    config.setMasterUrl(
        "https://127.0.0.1:" + status.getDaemonEndpoints().getKubeletEndpoint().getPort());

    // A client that got through would be told 404, which raw() returns as null.
    try (KubernetesClient direct = new KubernetesClientBuilder().withConfig(config).build()) {
      assertThatThrownBy(() -> direct.raw("/")).isInstanceOf(KubernetesClientException.class);
    }
  }
}
