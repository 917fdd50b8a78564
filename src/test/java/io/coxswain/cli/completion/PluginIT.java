package io.coxswain.cli.completion;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.testing.Manifests;
import io.coxswain.testing.Shell;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launcher as a release ships it, through the real kubectl and bash. */
class PluginIT {
  @TempDir Path bin;
  private final TestNamespace jobs = TestCluster.shared().namespace();

  @BeforeEach
  void install() throws IOException {
    jobs.submit(Manifests.tfJob("train", 1, "Never"));
    String launcher =
        Files.readString(Path.of("coxswain"))
            .replace("\nreleased_jar=\n", "\nreleased_jar=released.jar\n");
    for (String name : List.of("coxswain", "kubectl-coxswain", "kubectl_complete-coxswain")) {
      assertThat(Files.writeString(bin.resolve(name), launcher).toFile().setExecutable(true))
          .isTrue();
    }
    Files.createSymbolicLink(
        bin.resolve("released.jar"), Path.of("target", "coxswain.jar").toAbsolutePath());
  }

  @AfterEach
  void deleteJob() {
    jobs.cluster().delete(jobs.pathOf("train"));
  }

  @Test
  void aStatusThatSucceedsLeavesAnArchiveOfClassesAndOneThatIsCutShortIsNotUsed() {
    Shell shell =
        new Shell(
            jobs.cluster(),
            bin,
            Map.of("NS", jobs.name(), "XDG_CACHE_HOME", bin.resolve("my cache").toString()));
    String archives = "my\\ cache/coxswain/classes";
    String status = "./coxswain status -n $NS train -o json";
    assertThat(shell.run("./coxswain status --no-such-flag; echo code $?")).endsWith("code 2\n");
    eventually(() -> assertThat(shell.run("ls " + archives)).isEmpty());

    String first = shell.run(status);
    eventually(() -> assertThat(shell.run("ls " + archives)).matches("\\d+\\.jsa\n\\d+\\.stamp\n"));

    assertThat(shell.run("JAVA_OPTS=-Xlog:class+load:file=classes " + status)).isEqualTo(first);
    assertThat(shell.run("grep 'StatusCommand source' classes")).contains("shared objects file");
    shell.run("chmod u+w %1$s/*.jsa && truncate -s 20M %1$s/*.jsa".formatted(archives));
    assertThat(shell.run("./coxswain --version")).startsWith("coxswain ");
  }

  @Test
  void kubectlRunsAndCompletesThePluginAndBashCompletesTheCommand() throws IOException {
    Files.writeString(
        bin.resolve("complete.bash"),
        """
        source <(coxswain completion bash)
        COMP_LINE="coxswain restart --namespace=$NS " COMP_POINT=999 _coxswain
        echo "${COMPREPLY[@]}"
        """);
    Shell shell = new Shell(jobs.cluster(), bin, Map.of("NS", jobs.name()));
    String path = "PATH=$PWD:$PATH; ";

    assertThat(shell.run(path + "kubectl coxswain suspend train -n $NS")).contains("was suspended");
    assertThat(shell.run(path + "kubectl coxswain logs --help"))
        .contains("Usage: kubectl coxswain logs");
    assertThat(shell.run(path + "kubectl __complete coxswain logs -n $NS tr 2>/dev/null"))
        .startsWith("train\n:4\n");
    assertThat(shell.run(path + "bash complete.bash")).isEqualTo("train\n");
  }
}
