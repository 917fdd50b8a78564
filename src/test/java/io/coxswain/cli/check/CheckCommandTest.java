package io.coxswain.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.CommandRun;
import io.coxswain.cli.Coxswain;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.cli.manifest.TextFile;
import io.coxswain.testing.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the output, the exit codes and the limits of {@code check}. */
class CheckCommandTest {
  private static final String HELLO = "k8s/examples/tfjob-hello.yaml";

  @TempDir Path directory;

  @Test
  void everyFileIsCheckedAndAnErrorInAnyFailsTheRun() throws IOException {
    String bad = changed("replicas: 2", "replicas: '2'");

    CommandRun run = new CommandRun("check", "absent.yaml", bad, HELLO).exitsWith(1);

    assertThat(run.out().lines())
        .containsExactly(
            "absent.yaml: there is no such file",
            bad
                + ":13: error: TFJob hello: spec.tfReplicaSpecs.Worker.replicas: the text \"2\""
                + " cannot stand here; write a whole number, without quotes",
            HELLO
                + ":5: note: TFJob hello: All replicas restart together, since the replicas train"
                + " in step and cannot accept a new peer (recovery: auto)",
            "Checked 2 objects: 2 errors, 0 warnings");
  }

  @Test
  void aWarningFailsOnlyAStrictRun() throws IOException {
    String odd = changed("name: hello", "name: hello\n  annotations: {coxswain.io/recovry: gang}");

    assertThat(new CommandRun("check", odd).exitsWith(0).out()).contains("0 errors, 1 warning");
    new CommandRun("check", "--strict", odd).exitsWith(1);
  }

  @Test
  void theOwnerOfAnOldMpiJobIsToldWhatToChange() throws IOException {
    String old = changed("kind: TFJob", "kind: MPIJob");

    assertThat(new CommandRun("check", old).exitsWith(1).out())
        .contains(
            "\"kubeflow.org/v1\" is not served",
            "write kubeflow.org/v2beta1",
            "sshd",
            "mainContainer");
  }

  @Test
  void renderingPrintsOnlyYamlAndFollowsTheConfiguration() {
    CommandRun run =
        new CommandRun("check", "--render", "--namespace=ml", "--defaults-service=shared", HELLO)
            .exitsWith(0);

    assertThat(ManifestReader.read(new TextFile("out", run.out())))
        .map(child -> child + " in " + child.namespace())
        .containsExactly(
            "Service hello in ml", "Pod hello-worker-0 in ml", "Pod hello-worker-1 in ml");
    assertThat(run.err()).contains("note: TFJob hello", "Checked 1 object");
  }

  @Test
  void textBeyondAsciiIsRenderedInAnyLocale() throws Exception {
    ProcessBuilder command = inSmallHeap(List.of("--render", changed("Hello", "Grüße 闭")));
    command.environment().put("LC_ALL", "C");

    assertThat(outputOf(command, 0)).anyMatch(line -> line.contains("Grüße 闭 from"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "local", "demo", "check", "status"})
  void everyCommandExplainsItselfAndItsExitCodes(String command) {
    assertThat(new CommandRun(command, "--help").exitsWith(0).out())
        .contains("Usage: coxswain " + command, "-h, --help", "Exit codes:")
        .doesNotContain("${");
    assertThat(new CommandRun(command, "--version").exitsWith(0).out()).startsWith("coxswain ");
    assertThat(new CommandRun(command, "--nonsense").exitsWith(2).err()).startsWith("coxswain: ");
  }

  /**
   * Most of these inputs would fill the heap if the limits were checked only after building a tree.
   */
  @Test
  void inputPastEachLimitIsRefusedInASmallHeap() throws Exception {
    String hello = Files.readString(Path.of(HELLO));
    String doubling =
        IntStream.range(1, 60)
            .mapToObj(n -> "a%d: &a%d [*a%d, *a%d]\n".formatted(n, n, n - 1, n - 1))
            .collect(Collectors.joining("", "a0: &a0 [ha]\n", ""));
    String words = "word ".repeat(400_000);
    Map<String, String> refusals = new LinkedHashMap<>();
    refusals.put("/dev/zero", "larger than 8 MiB");
    refusals.put(write("[\n".repeat(4_000_000)), "nested deeper than 100");
    refusals.put(write("{\"a\":".repeat(1_000_000)), "nested deeper than 100");
    refusals.put(write("- a\n".repeat(2_000_000)), "200,000 values");
    refusals.put(write("- a: {b: {c: {d: {}}}}\n".repeat(300_000)), "200,000 values");
    refusals.put(write("{\"a\": [" + "{},".repeat(2_000_000)), "200,000 values");
    refusals.put(write("x".repeat(8_000_000)), "not a Kubernetes object");
    refusals.put(write(doubling), "aliases stand for");
    refusals.put(write("- &a " + words + "\n" + "- *a\n".repeat(10_000)), "8 MiB of text");
    refusals.put(write(hello.replace("busybox:1.37", words)), "a cluster stores 1.5 MiB");
    refusals.put(write(hello.replace("replicas: 2", "replicas: 2000000000")), "10,000 replicas");

    List<String> lines = outputOf(inSmallHeap(refusals.keySet()), 1);

    refusals.forEach(
        (file, why) ->
            assertThat(lines).anyMatch(line -> line.startsWith(file) && line.contains(why), why));
    assertThat(lines).hasSize(refusals.size() + 1);
  }

  @ParameterizedTest
  @CsvSource({"Succeeded, True, 1", "Failed, True, 1", "Failed, False, 0", "Running, True, 0"})
  void aManifestThatWasSavedFromAFinishedJobGetsAWarning(String type, String status, int warnings)
      throws IOException {
    String saved =
        changed(
            "kind: TFJob",
            "kind: TFJob\nstatus: {conditions: [{type: %s, status: '%s'}]}"
                .formatted(type, status));

    assertThat(new CommandRun("check", saved).exitsWith(0).out().lines())
        .filteredOn(line -> line.matches(".*: warning: .*status: .*runs nothing; .*a new name"))
        .hasSize(warnings);
  }

  private static ProcessBuilder inSmallHeap(Collection<String> arguments) {
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx128m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Coxswain.class.getName(),
            "check");
    command.command().addAll(arguments);
    return command;
  }

  private List<String> outputOf(ProcessBuilder command, int exitCode) throws IOException {
    Path log = directory.resolve("log");
    Process check = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(check.onExit()).succeedsWithin(Await.LIMIT);
      assertThat(check.exitValue()).as(Files.readString(log)).isEqualTo(exitCode);
      return Files.readAllLines(log);
    } finally {
      check.destroyForcibly();
    }
  }

  private String changed(String from, String to) throws IOException {
    return write(Files.readString(Path.of(HELLO)).replace(from, to));
  }

  private String write(String content) throws IOException {
    return Files.writeString(Files.createTempFile(directory, "job", ".yaml"), content).toString();
  }
}
