package io.coxswain.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Builds an earlier release from the repository's history into {@code target/releases}. */
public record Release(String commit) {
  public static final Release FIRST = new Release("d5cb0689d7328722ed7819086ee7ddc0ad920a13");

  /** Builds the release unless that has been done, and returns its jar. */
  public Path jar() throws IOException, InterruptedException {
    Path jar = sources().resolve("target/coxswain.jar");
    Path built = sources().resolve("built");
    if (!Files.exists(built)) {
      Files.createDirectories(sources());
      String archive = sources().resolve("sources.tar").toString();
      run(Path.of("."), "git", "archive", "--output", archive, commit);
      run(sources(), "tar", "-xf", archive);
      run(sources(), "mvn", "-B", "-q", "-Dquick", "-Dmaven.test.skip", "package");
      Files.createFile(built);
    }
    return jar;
  }

  public Path sources() {
    return Path.of("target", "releases", commit).toAbsolutePath();
  }

  private void run(Path directory, String... command) throws IOException, InterruptedException {
    Path log = sources().resolve("build.log");
    Process process =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    int code = process.waitFor();
    assertThat(code)
        .as(
            "%s, which needs the repository's whole history:%n%s",
            List.of(command), Files.readString(log))
        .isZero();
  }
}
