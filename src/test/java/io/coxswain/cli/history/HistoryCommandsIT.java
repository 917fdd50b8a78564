package io.coxswain.cli.history;

import static io.coxswain.cli.LocalJobs.CLUSTER;
import static io.coxswain.cli.LocalJobs.run;
import static io.coxswain.cli.LocalJobs.runWithServer;
import static io.coxswain.cli.LocalJobs.shellJob;
import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.CommandRun;
import io.coxswain.cli.LocalJobs;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** Tests {@code history} and {@code usage}, and how commands reach the operator. */
class HistoryCommandsIT {
  private static final TestNamespace JOBS = CLUSTER.namespace();

  @BeforeAll
  static void runASweep() {
    Map<String, String> results =
        Map.of("a", "{\"loss\": 0.5}", "b", "{\"loss\": 1e-2}", "c", "done", "d", "{\"loss\": 10}");
    results.forEach(
        (name, result) -> {
          ObjectNode job =
              shellJob(name, 1, "Never", "sleep 2; echo '" + result + "' > /dev/termination-log");
          job.withObject("/metadata/labels").put("sweep", name.equals("d") ? "old" : "lr");
          JOBS.submit(job);
        });
    results.keySet().forEach(name -> JOBS.await(name, JobState.SUCCEEDED));
    eventually(
        () -> assertThat(namesIn(runWithServer(JOBS, "history", "--state=succeeded"))).hasSize(4));
  }

  @ParameterizedTest
  @ValueSource(strings = {"status", "history"})
  void aSweepIsSelectedByLabelAndSortedByItsResults(String command) {
    assertThat(namesIn(list(command, "--sort=loss"))).containsExactly("b", "a", "d", "c");
    assertThat(namesIn(list(command, "--sort=loss", "--order=DESC", "-l", "sweep in (lr)")))
        .containsExactly("a", "b", "c");
    assertThat(list(command, "--sort=loss", "--show-labels").exitsWith(0).out())
        .containsPattern("LOSS +LABELS +CAUSE\n.* 0.01 +sweep=lr ");
    assertThat(list(command).exitsWith(0).out()).contains("RESULT", "{\"loss\": 0.5}");
    assertThat(list(command, "-l", "sweep in").exitsWith(2).err()).contains("kubectl -l");
    assertThat(list(command, "--order=desc").exitsWith(2).err()).contains("needs --sort");
  }

  @Test
  void aListThatIsCutShortSaysSo() {
    CommandRun two = list("history", "--limit=2", "-ojson").exitsWith(0);

    assertThat(Json.parse(two.out()).path("items")).hasSize(2);
    assertThat(two.err()).contains("raise --limit");
  }

  @Test
  void usageIsATableOrCsv() {
    assertThat(list("usage", "--group-by=label:sweep", "--from=1h").exitsWith(0).out())
        .startsWith("Pod hours from ")
        .containsPattern(
            "SWEEP +JOBS +TOTAL +STARTING +TRAINING +STALLED +RECOVERING\nlr +3 +<0.01")
        .containsPattern("\\(all\\) +4 ");
    assertThat(list("usage", "-o", "csv").exitsWith(0).out()).contains(JOBS.name() + ",4,");
    assertThat(
            list("usage", "--from=2020-01-01", "--to=2020-01-02T02:00:00+02:00").exitsWith(0).out())
        .contains("from 2020-01-01T00:00:00Z to 2020-01-02T00:00:00Z")
        .containsPattern("\\(all\\) +0 ");
    assertThat(list("usage", "--from=yesterday").exitsWith(2).err()).contains("such as 7d");
    assertThat(list("usage", "--group-by=team").exitsWith(2).err()).contains("label:KEY");
  }

  @Test
  void theTokenComesFromAFileOrTheAddressOrTheKubeconfig(@TempDir Path scratch) throws IOException {
    String noToken = "--kubeconfig=" + CLUSTER.kubeconfig(CLUSTER.address(), Json.object());
    Path file = Files.writeString(scratch.resolve("token"), "Bearer " + CLUSTER.token() + "\r\n");
    String address = "--server=" + LocalJobs.SERVER + "?token=";

    assertThat(list("history", noToken).exitsWith(1).err())
        .contains("client certificate", "kubectl create token")
        .hasLineCount(1);
    assertThat(namesIn(list("history", noToken, "--token-file=" + file))).hasSize(4);
    assertThat(namesIn(list("history", noToken, address + CLUSTER.token()))).hasSize(4);
    assertThat(namesIn(list("history", address + JOBS.account("stranger")))).isEmpty();
    assertThat(list("history", address + "stale").exitsWith(1).err())
        .contains("does not accept")
        .doesNotContain("stale");
  }

  @Test
  void anImpersonatingKubeconfigDoesNotLendItsToken() {
    Path file =
        CLUSTER.kubeconfig(
            CLUSTER.address(), Json.object().put("token", CLUSTER.token()).put("as", "somebody"));

    assertThat(list("history", "--kubeconfig=" + file).exitsWith(1).err())
        .contains("needs a Kubernetes token");
  }

  @Test
  void anAddressThatCannotBeUsedGetsOneLine() throws IOException {
    assertThat(list("history", "--server=localhost:8080").exitsWith(2).err())
        .contains("must be an address");
    assertThat(list("history", "--server=" + LocalJobs.SERVER + "elsewhere").exitsWith(1).err())
        .hasLineCount(1);
    // Binding without listening reserves a port that refuses connections.
    try (Socket bound = new Socket()) {
      bound.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      assertThat(
              list(
                      "history",
                      "--server=http://127.0.0.1:" + bound.getLocalPort() + "/?token=secret")
                  .exitsWith(1)
                  .err())
          .contains("cannot reach")
          .doesNotContain("secret")
          .hasLineCount(1);
    }
  }

  private static CommandRun list(String command, String... arguments) {
    return command.equals("status")
        ? run(JOBS, command, arguments)
        : runWithServer(JOBS, command, arguments);
  }

  private static List<String> namesIn(CommandRun table) {
    return table.exitsWith(0).out().lines().skip(1).map(row -> row.split(" +", -1)[1]).toList();
  }
}
