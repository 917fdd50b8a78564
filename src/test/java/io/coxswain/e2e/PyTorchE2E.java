package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.local.Conda;
import io.coxswain.local.Python;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Real PyTorch under torchrun, with gloo between two ranks. */
@ExtendWith(OnRealKubelets.class)
class PyTorchE2E {

  @Test
  void trainingFinishesAlthoughARankIsKilled(Namespace namespace) {
    Example example = Example.pyTorch(namespace).endlessUntilResumed();
    Training training = Training.of(example, "ddp-master-0", "ddp-worker-0");
    int checkpoint = training.awaitCheckpoint();

    training.second().killChild();

    training.awaitSuccessResumedFrom(checkpoint);
    // Both torchruns exit with 1 at about the same time, so either pod may be named.
    assertThat(training.job().onlyRestart(1).path("cause").asString()).contains("exit code 1 ");
    assertThat(training.first().log()).contains("rank 0 of 2 joined, attempt 1");
    assertThat(training.second().log()).contains("rank 1 of 2 joined, attempt 1");
  }

  /** Borrows only the cluster's network, since torchrun listens on every interface. */
  @Test
  void theExampleTrainsInLocalModeToo(RealCluster cluster, @TempDir Path data) {
    Path torch = new Conda(System.out::println).install(Python.PYTORCH);

    String output =
        cluster.exec(
            "env",
            "XDG_DATA_HOME=" + data,
            "sh",
            "-c",
            "PATH=$0:$PATH exec \"$1\" -jar target/coxswain.jar local \"$2\"",
            torch.toString(),
            OperatorProcess.JAVA,
            "k8s/examples/pytorchjob-train.yaml");

    assertThat(output)
        .contains("rank 0 of 2 joined", "rank 1 of 2 joined", "are equal on every rank")
        .contains("1 of 1 job succeeded");
  }
}
