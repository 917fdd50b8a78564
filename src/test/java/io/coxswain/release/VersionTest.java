package io.coxswain.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VersionTest {
  private static final Pattern VERSION =
      Pattern.compile("(?:coxswain[:-]|[vV]ersion: )(\\d+\\.\\d+\\.\\d+(?:-\\w+)?)");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "charts/coxswain/Chart.yaml",
        "k8s/operator/deployment.yaml",
        "docs/examples/follow-jobs-pod.yaml",
        "docs/install.md",
        "README.md"
      })
  void everyFileThatNamesTheVersionFollowsThePom(String file) throws IOException {
    String text = Files.readString(Path.of(file));

    assertThat(VERSION.matcher(text).results().map(match -> match.group(1)))
        .containsOnly(ProjectVersion.CURRENT);
  }
}
