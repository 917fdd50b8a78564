package io.coxswain.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the translation of Kubeflow Training Operator's flags and variables. */
class KubeflowFlagsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -namespace ml                                   | --namespace=ml
          -gang-scheduler-name=volcano                    | --gang-scheduler-name=volcano
          -kubeconfig /a=b                                | --kubeconfig=/a=b
          -pytorch-init-container-max-tries 3             | --pytorch-init-container-max-tries=3
          --enable-scheme tfjob -enable-scheme=PyTorchJob | --kinds=tfjob,PyTorchJob
          --metrics-bind-address=:8080                    | --http-host=0.0.0.0 --http-port=8080
          --health-probe-bind-address [::1]:81            | --http-host=::1 --http-port=81
          --metrics-bind-address=0 --log-level warn       | --log-level warn
          --zap-log-level=3 --zap-encoder console         | --log-level=debug --log-format=text
          --log-level=warn --zap-log-level=panic          | --log-level=error --log-level=warn
          -h --frobnicate 1                               | -h --frobnicate 1
          """)
  void kubeflowsFlagsAreTranslated(String given, String ours) {
    assertThat(flags(given).arguments()).containsExactly(ours.split(" "));
    assertThat(flags(given).warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--leader-elect",
        "--leader-elect=false",
        "--leader-election-id abc",
        "--controller-threads=4",
        "--kube-api-qps -1",
        "--kube-api-burst 30",
        "--mpi-kubectl-delivery-image=a/b:c",
        "--webhook-server-port 9443",
        "--webhook-service-name a",
        "--webhook-secret-name a",
        "--zap-devel",
        "--zap-stacktrace-level error",
        "--zap-time-encoding=iso8601"
      })
  void aFlagWithNoMeaningIsDroppedWithItsValueAndAWarning(String flag) {
    KubeflowFlags flags = flags(flag + " --kinds all");

    assertThat(flags.arguments()).containsExactly("--kinds", "all");
    assertThat(flags.warnings())
        .singleElement()
        .asString()
        .startsWith(flag.replaceAll("[ =].*", "") + " has no effect: ");
  }

  @Test
  void theProbeAddressWinsOverTheMetricsAddress() {
    KubeflowFlags flags = flags("--health-probe-bind-address=:8081 --metrics-bind-address=:8080");

    assertThat(flags.arguments()).containsExactly("--http-host=0.0.0.0", "--http-port=8081");
    assertThat(flags.warnings()).singleElement().asString().contains("/metrics", ":8081");
  }

  @Test
  void mpiJobIsLeftOutOfTheKinds() {
    KubeflowFlags flags = flags("--enable-scheme=mpijob --enable-scheme=jaxjob");

    assertThat(flags.arguments()).containsExactly("--kinds=jaxjob");
    assertThat(flags.warnings()).singleElement().asString().contains("MPIJob");
  }

  @ParameterizedTest
  @CsvSource({
    "--enable-scheme=MPIJob, only MPIJob",
    "--controller-threads, --controller-threads needs a value",
    "--namespace --leader-elect, --namespace needs a value",
    "--metrics-bind-address=8080, such as :8080"
  })
  void aMissingOrInvalidValueIsRefused(String given, String words) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> flags(given))
        .withMessageContaining(words);
  }

  @Test
  void kubeflowsVariableNamesTheNamespaceUnlessOursDoes() {
    Map<String, String> old = Map.of("KUBEFLOW_NAMESPACE", "ml");
    Map<String, String> both = Map.of("KUBEFLOW_NAMESPACE", "ml", "COXSWAIN_NAMESPACE", "lab");

    assertThat(Configuration.of(null, old, Map.of()).get(ConfigKeys.NAMESPACE)).isEqualTo("ml");
    assertThat(Configuration.of(null, both, Map.of()).get(ConfigKeys.NAMESPACE)).isEqualTo("lab");
  }

  private static KubeflowFlags flags(String line) {
    return new KubeflowFlags(List.of(line.split(" ")));
  }
}
