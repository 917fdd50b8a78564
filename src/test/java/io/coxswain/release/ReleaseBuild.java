package io.coxswain.release;

import static java.util.stream.Collectors.joining;

import io.coxswain.local.host.FileTrees;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Runs {@code scripts/release.sh} on the packaged jar. The image goes to a registry on loopback,
 * and its base is assembled on this machine.
 */
public record ReleaseBuild(String registry, Path directory) {
  private static final Path WORK = Path.of("target", "test-release").toAbsolutePath();
  private static final String JDK = System.getProperty("java.home");

  private static ReleaseBuild shared;

  /** Returns the build that all tests in this JVM share. */
  public static synchronized ReleaseBuild shared() {
    if (shared == null) {
      try {
        FileTrees.delete(WORK);
        String registry =
            LocalRegistry.start(Files.createDirectories(WORK).resolve("registry.log"));
        runScript("src/test/cluster/base-image.sh", JDK, baseIn(registry));
        shared = build(registry, "first");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return shared;
  }

  /** Builds the release again, with none of this build's caches. */
  ReleaseBuild again() {
    return build(registry, "second");
  }

  public String repository() {
    return registry + "/coxswain";
  }

  /** The image's name, with its tag and its digest. */
  public String image() throws IOException {
    return Files.readString(directory.resolve("image.txt")).strip();
  }

  public Path chart() {
    return directory.resolve("coxswain-" + ProjectVersion.CURRENT + ".tgz");
  }

  /** Saves the image as an OCI archive, which keeps its digest. */
  public Path imageArchive() throws IOException {
    Path layout = Files.createTempDirectory(WORK, "image");
    Tool.CRANE.run("pull", "--format=oci", image(), layout.toString());
    Path archive = Path.of(layout + ".tar");
    Command.run(new ProcessBuilder("tar", "-C", layout.toString(), "-cf", archive.toString(), "."));
    FileTrees.delete(layout);
    return archive;
  }

  /** Saves the image for this machine with another jar in it, under the given name. */
  public Path imageArchiveWith(Path jar, String name) throws IOException {
    Path root = Files.createTempDirectory(WORK, "layer");
    Files.copy(jar, Files.createDirectories(root.resolve("opt/coxswain")).resolve("coxswain.jar"));
    String layer = root + ".tar";
    Command.run(
        new ProcessBuilder("tar", "-C", root.toString(), "--mode=a+rX", "-cf", layer, "opt"));
    String platform = System.getProperty("os.arch").equals("aarch64") ? "arm64" : "amd64";
    Path archive = root.resolve("image.tar");
    Tool.CRANE.run(
        "append",
        "--platform=linux/" + platform,
        "--base=" + image(),
        "--new_layer=" + layer,
        "--new_tag=" + name,
        "--output=" + archive);
    return archive;
  }

  static String runScript(String... commandLine) {
    ProcessBuilder command = new ProcessBuilder(commandLine);
    String tools =
        Stream.of(Tool.values())
            .map(tool -> tool.path().getParent() + File.pathSeparator)
            .collect(joining());
    command.environment().put("PATH", tools + System.getenv("PATH"));
    command.environment().put("JAVA_HOME", JDK);
    command.environment().merge("MAVEN_OPTS", " -XX:TieredStopAtLevel=1", String::concat);
    return Command.run(command);
  }

  private static ReleaseBuild build(String registry, String name) {
    ReleaseBuild build = new ReleaseBuild(registry, WORK.resolve(name));
    runScript(
        "scripts/release.sh",
        "--reuse-jar",
        "--output",
        build.directory().toString(),
        build.repository(),
        "-Dimage.base=" + baseIn(registry),
        "-Djib.allowInsecureRegistries=true",
        "-Djib.baseImageCache=" + WORK.resolve(name + "-cache"));
    return build;
  }

  private static String baseIn(String registry) {
    return registry + "/base:1";
  }
}
