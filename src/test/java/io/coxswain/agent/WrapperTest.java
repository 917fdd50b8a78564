package io.coxswain.agent;

import static io.coxswain.fixture.SampleJob.workers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.coxswain.model.observed.WrapperState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the command of a wrapped container as a real process, under this machine's shells. */
class WrapperTest {
  private static final String REPORT_AND_WAIT = "echo ready; while :; do sleep 0.05; done";

  @TempDir Path directory;
  private final List<Process> processes = new ArrayList<>();
  private String shell = WrapperState.SHELL;

  @AfterEach
  void endProcesses() {
    for (Process process : processes) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/bin/sh", "bash"})
  void argumentsInputAndTheExitCodePassThrough(String each) throws Exception {
    shell = each;
    tell("start 7 0 0");
    Process wrapper =
        start(
            "sh",
            "-c",
            "printf '[%s]' \"$@\" $COXSWAIN_ATTEMPT; cat; exit 42",
            "sh",
            "a b",
            "",
            "*",
            "$HOME",
            "'\"");

    wrapper.getOutputStream().write("typed".getBytes(UTF_8));
    wrapper.getOutputStream().close();

    assertThat(exitCodeOf(wrapper)).isEqualTo(42);
    assertThat(output()).isEqualTo("[a b][][*][$HOME]['\"][7]typed");
  }

  @ParameterizedTest
  @CsvSource({
    "/bin/sh, TERM",
    "/bin/sh, INT",
    "/bin/sh, QUIT",
    "/bin/sh, HUP",
    "/bin/sh, USR1",
    "bash, TERM",
    "bash, INT"
  })
  void aSignalReachesTheProgramWhichChoosesItsExitCode(String each, String signal)
      throws Exception {
    shell = each;
    tell("start 0 0 0");
    Process wrapper = start("sh", "-c", "trap 'exit 3' " + signal + "; " + REPORT_AND_WAIT);
    awaitOutput("ready");

    new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + wrapper.pid()).start().waitFor();

    assertThat(exitCodeOf(wrapper)).isEqualTo(3);
  }

  @Test
  void aProgramThatIsKilledGivesTheSignalsCodeAndNoOutputOfTheShells() throws Exception {
    tell("start 0 0 0");

    assertThat(exitCodeOf(start("sh", "-c", "kill -s KILL $$"))).isEqualTo(137);
    assertThat(output()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"exit 0", ":"})
  void aProgramThatIsStoppedNeverEndsThePod(String onSigterm) throws Exception {
    tell("start 0 0 0");
    Process wrapper =
        start("sh", "-c", "trap 'echo saved; " + onSigterm + "' TERM; " + REPORT_AND_WAIT);
    awaitOutput("ready");

    tell("stop 1 0 " + (onSigterm.equals(":") ? 1 : 600));

    assertThat(exitCodeOf(wrapper)).isEqualTo(WrapperState.STOPPED_CODE);
    assertThat(output()).contains("saved");
  }

  @ParameterizedTest
  @ValueSource(strings = {"start 0 0 0", "stop 1 0 5", "wait 1 1 0", ""})
  void aRestartedContainerIgnoresEveryCommandButItsOwn(String outdated) throws Exception {
    tell("start 0 0 0");
    exitCodeOf(start("true"));
    tell(outdated);
    Process wrapper = start("sh", "-c", "echo attempt $COXSWAIN_ATTEMPT");
    awaitOutput(WrapperState.noticeOf(1));
    // It sleeps only after it has read the file.
    await().until(() -> wrapper.children().findAny().isPresent());

    tell("start 4 1 0");

    assertThat(exitCodeOf(wrapper)).isZero();
    assertThat(output()).endsWith("attempt 4\n");
  }

  @Test
  void aRunThatIsStoppedBeforeItStartsRunsNothing() throws Exception {
    tell("stop 1 0 5");

    assertThat(exitCodeOf(start("echo", "ran"))).isEqualTo(WrapperState.STOPPED_CODE);
    assertThat(output()).isEmpty();
  }

  @Test
  void aWrapperCatchesUpWithRunsThatLeftNoMarker() throws Exception {
    tell("start 2 2 0");

    assertThat(exitCodeOf(start("true"))).isZero();
    assertThat(directory.resolve("tensorflow.2")).exists();
  }

  @Test
  void aProgramIsStoppedByAnyCommandForALaterRun() throws Exception {
    tell("start 0 0 0");
    Process wrapper = start("sh", "-c", REPORT_AND_WAIT);
    awaitOutput("ready");

    tell("start 1 1 0");

    assertThat(exitCodeOf(wrapper)).isEqualTo(WrapperState.STOPPED_CODE);
  }

  @Test
  void aWaitingWrapperEndsOnSigterm() throws Exception {
    tell("wait 0 0 0");
    Process wrapper = start("true");
    await().until(() -> Files.exists(directory.resolve("tensorflow.0")));

    wrapper.destroy();

    assertThat(exitCodeOf(wrapper)).isEqualTo(143);
  }

  @Test
  void aMissingProgramIsReportedBeforeAnyCommand() throws Exception {
    tell("wait 0 0 0");

    assertThat(exitCodeOf(start("no-such-program"))).isEqualTo(WrapperState.UNUSABLE_CODE);
    assertThat(directory.resolve("tensorflow.0")).as("the marker of that run").exists();
  }

  /** Runs the pod's command with the script unescaped and the volumes in this test's directory. */
  private Process start(String... program) throws IOException {
    List<String> command =
        workers(2, "ExitCode")
            .inPlace()
            .submit()
            .manifest("worker-0")
            .at("/spec/containers/0/command")
            .valueStream()
            .map(word -> word.asString().replace("$$", "$"))
            .map(word -> word.replaceFirst("^/.coxswain/[a-z]+", directory.toString()))
            .collect(Collectors.toCollection(ArrayList::new));
    assertThat(command.remove(command.size() - 1)).isEqualTo("train");
    command.set(0, shell);
    command.addAll(List.of(program));
    // A build that runs in the background has these signals ignored, which a container does not.
    command.addAll(0, List.of("env", "--default-signal"));
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("output").toFile())
            .start();
    processes.add(process);
    return process;
  }

  private void tell(String command) throws IOException {
    Path partial = Files.writeString(directory.resolve("partial"), command);
    Files.move(partial, directory.resolve("command"), StandardCopyOption.ATOMIC_MOVE);
  }

  private String output() throws IOException {
    return Files.readString(directory.resolve("output"));
  }

  private void awaitOutput(String text) {
    await().atMost(Duration.ofMinutes(1)).until(() -> output().contains(text));
  }

  private static int exitCodeOf(Process process) throws InterruptedException {
    assertThat(process.waitFor(1, TimeUnit.MINUTES)).as("the wrapper has ended").isTrue();
    return process.exitValue();
  }
}
