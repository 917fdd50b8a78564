package io.coxswain.cli.local;

import static io.coxswain.cli.local.ShellJobs.HELLO;
import static io.coxswain.cli.local.ShellJobs.job;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests {@code local FILE...}, which runs jobs to their end, on the packaged jar. Each run starts a
 * control plane, so the tests share two: one in which every job succeeds, and one with a failure.
 */
class LocalBatchIT {
  @TempDir static Path directory;

  private static Path absent;
  private static Invocation succeeding;
  private static Invocation failing;
  private static List<String> volumesAfterFirstRun;

  @BeforeAll
  static void runTwice() throws Exception {
    absent = directory.resolve("absent");
    write(
        "two.yaml",
        job("{name: reader, namespace: team}", "echo $WORD; echo kept > result")
            + """
                          envFrom: [{configMapRef: {name: words}}]
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: words, namespace: team}, data: {WORD: ahoy}}
            """);
    write(
        "counting.yaml",
        job("{name: counting}", "for d in /a /b /c; do echo run >> $d/runs; done")
            + """
                          volumeMounts:
                            - {name: a, mountPath: /a}
                            - {name: b, mountPath: /b}
                            - {name: c, mountPath: /c}
                      volumes:
                        - {name: a, persistentVolumeClaim: {claimName: results}}
                        - {name: b, hostPath: {path: '%s', type: DirectoryOrCreate}}
                        - {name: c, nfs: {server: files.invalid, path: /export}}
            """
                .formatted(absent));
    write("bad.yaml", job("{name: bad}", "echo out of data; exit 3"));

    succeeding = new Invocation(directory, "local", HELLO, "two.yaml", "counting.yaml");
    succeeding.assertExitsWith(0);
    volumesAfterFirstRun = contentOfVolumes(succeeding);
    failing = new Invocation(directory, "local", "bad.yaml", HELLO, "counting.yaml");
    failing.assertExitsWith(1);
  }

  @AfterAll
  static void stop() {
    Stream.of(succeeding, failing).filter(Objects::nonNull).forEach(Invocation::close);
  }

  @Test
  void jobsThatSucceedPrintTheirOutputWithTheirPodsNames() throws Exception {
    assertThat(succeeding.output())
        .containsPattern("(?m)^hello-worker-0 +\\| Hello from hello-worker-0.*\"127.0.0.1:\\d+\"")
        .containsPattern("(?m)^hello-worker-1 +\\| Hello from hello-worker-1")
        .containsPattern("(?m)^team/reader-worker-0 +\\| ahoy$")
        .contains(
            "==> Images are ignored",
            "==> TFJob hello Succeeded",
            "==> TFJob team/reader Succeeded")
        .endsWith("==> 3 of 3 jobs succeeded\n");
    assertThat(directory.resolve("result")).hasContent("kept");
  }

  @Test
  void oneFailedJobFailsTheRunAndSaysWhy() throws Exception {
    assertThat(failing.output())
        .containsPattern("bad-worker-0 +\\| out of data\n")
        .containsPattern("==> TFJob bad Failed: .*bad-worker-0.* exit code 3 ")
        .endsWith("==> 2 of 3 jobs succeeded\n");
  }

  @Test
  void persistentVolumesKeepTheirDataBetweenRuns() throws Exception {
    assertThat(failing.output()).contains("==> TFJob counting Succeeded");
    assertThat(volumesAfterFirstRun).containsOnly("run\n");
    assertThat(contentOfVolumes(failing)).containsOnly("run\nrun\n");
    assertThat(absent).doesNotExist();
    assertThat(Files.getPosixFilePermissions(Invocation.dataHome(directory).resolve("coxswain")))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  /**
   * Reads the counting job's file from each directory in which a run says that it keeps a volume.
   */
  private static List<String> contentOfVolumes(Invocation run) throws IOException {
    List<String> content = new ArrayList<>();
    for (String volume : List.of("Claim results", "Host path " + absent, "Volume c")) {
      Path kept = Path.of(run.awaitOutput("==> \\Q" + volume + "\\E is kept in (.+)\n"));
      assertThat(kept).startsWith(Invocation.dataHome(directory));
      content.add(Files.readString(kept.resolve("runs")));
    }
    return content;
  }

  private static Path write(String name, String content) throws IOException {
    return Files.writeString(directory.resolve(name), content);
  }
}
