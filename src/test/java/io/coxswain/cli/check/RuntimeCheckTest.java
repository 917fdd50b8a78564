package io.coxswain.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.CommandRun;
import io.coxswain.fixture.SampleRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests how {@code check} finds a TrainJob's runtime. */
class RuntimeCheckTest {
  @TempDir Path directory;

  @Test
  void aRuntimeInALaterFileIsUsed() throws IOException {
    CommandRun run =
        new CommandRun("check", "--render", job("own"), runtime("own", SampleRuntime.torch()));

    assertThat(run.exitsWith(0).out()).contains("j-node-0-1", "PET_MASTER_ADDR");
  }

  @Test
  void aShippedRuntimeIsUsedUnlessAFileHasOneOfItsName() throws IOException {
    String job = job("torch-distributed");
    String own = runtime("torch-distributed", SampleRuntime.torch());

    assertThat(new CommandRun("check", "--strict", job).exitsWith(0).out())
        .contains("that Coxswain ships");
    assertThat(new CommandRun("check", job, own).exitsWith(0).out())
        .doesNotContain("that Coxswain ships");
  }

  @Test
  void anUnknownRuntimeIsAWarning() throws IOException {
    assertThat(new CommandRun("check", "--strict", job("elsewhere")).exitsWith(1).out())
        .contains("no file has the ClusterTrainingRuntime elsewhere", "0 errors, 1 warning")
        .doesNotContain("one training pod");
  }

  @Test
  void aRuntimeAloneIsToldWhatWouldBeRefused() throws IOException {
    String flux = runtime("hpc", SampleRuntime.withPolicy("{'flux': {}}").group("node", "trainer"));

    assertThat(new CommandRun("check", flux).exitsWith(1).out())
        .contains("error: ClusterTrainingRuntime hpc: spec.mlPolicy.flux");
  }

  private String job(String runtime) throws IOException {
    return write(
        "TrainJob", "j", "{runtimeRef: {name: %s}, trainer: {numNodes: 2}}".formatted(runtime));
  }

  private String runtime(String name, SampleRuntime runtime) throws IOException {
    return write("ClusterTrainingRuntime", name, runtime.spec().toString());
  }

  private String write(String kind, String name, String spec) throws IOException {
    return Files.writeString(
            directory.resolve(kind + ".yaml"),
            "apiVersion: trainer.kubeflow.org/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: %s\n"
                .formatted(kind, name, spec))
        .toString();
  }
}
