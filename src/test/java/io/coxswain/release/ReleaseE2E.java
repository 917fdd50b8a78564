package io.coxswain.release;

import static io.coxswain.release.ProjectVersion.CURRENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.text.Json;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/**
 * Checks the files and the image of a release. It needs no kubelet, but it runs in the end-to-end
 * suite's JVM, so that one build serves it and the cases that install the release.
 */
@Tag("e2e")
class ReleaseE2E {
  private final ReleaseBuild release = ReleaseBuild.shared();

  @Test
  void aSecondBuildHasTheSameDigestAndChecksums() throws IOException {
    ReleaseBuild second = release.again();

    assertThat(second.image()).contains("@sha256:").isEqualTo(release.image());
    assertThat(second.directory().resolve("SHA256SUMS"))
        .hasSameTextualContentAs(file("SHA256SUMS"));
  }

  @Test
  void thePluginRunsTheJarBesideIt() throws IOException {
    assertThat(Command.run(new ProcessBuilder(file("kubectl-coxswain").toString(), "--version")))
        .contains(ProjectVersion.CURRENT);
    assertThat(Command.run(new ProcessBuilder(file("kubectl_complete-coxswain").toString(), "rer")))
        .startsWith("rerun");
  }

  @Test
  void everyFileHasAChecksumThatMatches() throws IOException {
    String checked =
        Command.run(
            new ProcessBuilder("sha256sum", "-c", "SHA256SUMS")
                .directory(release.directory().toFile()));

    try (Stream<Path> files = Files.list(release.directory())) {
      assertThat(checked.lines()).hasSize(files.toList().size() - 1);
    }
  }

  @Test
  void bothPlatformsAddOneLayerWithTheJarTheSbomAndTheNotices(@TempDir Path scratch)
      throws IOException {
    JsonNode index = Json.parse(Tool.CRANE.run("manifest", release.image()));
    assertThat(index.findValuesAsString("architecture")).containsExactly("amd64", "arm64");
    JsonNode layers = inspect("manifest", "amd64").path("layers");
    assertThat(layers).hasSize(2).isEqualTo(inspect("manifest", "arm64").path("layers"));
    for (String architecture : List.of("amd64", "arm64")) {
      JsonNode config = inspect("config", architecture);
      assertThat(Json.text(config, "architecture")).isEqualTo(architecture);
      assertThat(config.at("/config/User").asString()).isEqualTo("65532:65532");
    }

    String blob = release.repository() + "@" + Json.text(layers.get(1), "digest");
    String unpack = "\"$0\" blob \"$1\" | tar -xz -C \"$2\"";
    Command.run(
        new ProcessBuilder(
            "sh", "-c", unpack, Tool.CRANE.path().toString(), blob, scratch.toString()));

    Path home = scratch.resolve("opt/coxswain");
    assertThat(scratch.toFile().list()).containsExactly("opt");
    assertThat(Files.mismatch(home.resolve("coxswain.jar"), jar())).isEqualTo(-1);
    assertThat(home.resolve("sbom.cdx.json")).hasSameTextualContentAs(sbom());
    assertNoticesAreIn(home);
  }

  @Test
  void theJarHasTheNoticesAndTheyNameEveryLibrary() throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(jar())) {
      assertNoticesAreIn(jar.getPath("META-INF"));
    }
    String notice = Files.readString(Path.of("NOTICE"));
    assertThat(Json.parse(Files.readString(sbom())).path("components"))
        .extracting(library -> Json.text(library, "group"))
        .contains("io.vertx")
        .doesNotContain("org.junit.jupiter")
        .allSatisfy(
            group -> assertThat(notice).containsPattern("\\s" + Pattern.quote(group) + "[\\s,]"));
  }

  @Test
  void theChartAndTheInstallFilesNameTheImageByItsDigestAndKeepTheCrdsApart() throws IOException {
    assertThat(Rendered.chart(release.chart().toString()).image()).isEqualTo(release.image());
    for (String name : List.of("coxswain", "coxswain-clustered", "coxswain-one-namespace")) {
      Rendered install = Rendered.parse(Files.readString(file(name + ".yaml")));
      assertThat(install.image()).isEqualTo(release.image());
      assertThat(install.objects().keySet()).noneMatch(key -> key.startsWith("CustomResource"));
    }
    assertThat(Rendered.parse(Files.readString(file("coxswain-crds.yaml"))).objects().keySet())
        .contains("CustomResourceDefinition/tfjobs.kubeflow.org")
        .allMatch(key -> key.startsWith("CustomResourceDefinition/"))
        .noneMatch(key -> key.contains("mpijobs") || key.contains("trainer"));
    assertThat(file("coxswain-crds-mpi.yaml")).content().contains("mpijobs.kubeflow.org");
    assertThat(file("coxswain-crds-trainer.yaml"))
        .content()
        .contains("trainjobs.trainer.kubeflow.org");
    assertThat(file("coxswain-runtimes.yaml")).content().contains("torch-distributed");
  }

  @ParameterizedTest
  @CsvSource({"'', is not empty", ":1, is not a repository"})
  void theScriptRefusesAUsedDirectoryAndATag(String tag, String message) {
    String output = release.directory().toString();

    assertThatThrownBy(
            () ->
                ReleaseBuild.runScript(
                    "scripts/release.sh",
                    "--reuse-jar",
                    "--output",
                    output,
                    release.repository() + tag))
        .hasMessageContaining(message);
  }

  private static void assertNoticesAreIn(Path folder) throws IOException {
    try (Stream<Path> texts = Files.list(Path.of("licenses"))) {
      for (Path own :
          Stream.concat(Stream.of(Path.of("LICENSE"), Path.of("NOTICE")), texts).toList()) {
        assertThat(Files.readString(folder.resolve(own.toString())))
            .isEqualTo(Files.readString(own));
      }
    }
    try (Stream<Path> files = Files.walk(folder.resolve("licenses"))) {
      assertThat(files.map(Path::toString).toList())
          .anyMatch(name -> name.matches(".*/hazelcast-.*/THIRD-PARTY.txt"))
          .anyMatch(name -> name.matches(".*/bcprov-.*/LICENSE.md"))
          .anyMatch(name -> name.matches(".*/slf4j-api-.*/LICENSE.txt"))
          .anyMatch(name -> name.endsWith("/LICENSE.boringssl.txt"));
    }
  }

  private JsonNode inspect(String what, String architecture) throws IOException {
    return Json.parse(Tool.CRANE.run(what, "--platform=linux/" + architecture, release.image()));
  }

  private Path jar() {
    return file("coxswain-" + CURRENT + ".jar");
  }

  private Path sbom() {
    return file("coxswain-" + CURRENT + ".cdx.json");
  }

  private Path file(String name) {
    return release.directory().resolve(name);
  }
}
