package io.coxswain.framework.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.testing.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs a launcher's init container with stand-ins for ssh, getent and sleep. */
class WaitForWorkersScriptTest {
  private static final String SCRIPT = "src/main/resources/io/coxswain/agent/wait-for-workers.sh";

  @TempDir Path directory;

  /** Each stand-in for ssh has its trouble until the script has slept three times. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''   | 3 | echo connect to host; exit 255
          ''   | 3 | echo 10.0.0.9 STREAM; exit 0
          ''   | 0 | echo Permission denied; exit 255
          2222 | 3 | case $* in *2222*) echo connect to host;; *) echo Permission denied;; esac; exit 255
          """)
  void itWaitsUntilAWorkersOwnSshdKnowsTheLaunchersAddress(String port, int sleeps, String trouble)
      throws Exception {
    Path slept = Files.createFile(directory.resolve("slept"));
    Files.writeString(directory.resolve("hostfile"), "worker slots=1\n");
    program("discover_hosts.sh", "echo worker");
    program("getent", "true");
    program("sleep", "echo >>slept");
    program("ssh", "[ $(wc -l <slept) -lt 3 ] && { " + trouble + "; }\necho 10.0.0.1 STREAM");
    ProcessBuilder command =
        new ProcessBuilder(
                "sh", Path.of(SCRIPT).toAbsolutePath().toString(), ".", "all", "launcher", port)
            .directory(directory.toFile());
    command.environment().put("PATH", directory + ":" + System.getenv("PATH"));
    command.environment().put("COXSWAIN_POD_IP", "10.0.0.1");

    Process script = command.start();

    assertThat(script.waitFor(Await.LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
    assertThat(script.exitValue()).isZero();
    assertThat(Files.readAllLines(slept)).hasSize(sleeps);
  }

  private void program(String name, String body) throws IOException {
    Path file = Files.writeString(directory.resolve(name), "#!/bin/sh\n" + body + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }
}
