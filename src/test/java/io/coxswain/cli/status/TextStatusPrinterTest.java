package io.coxswain.cli.status;

import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Tests the text output of {@code status}. */
class TextStatusPrinterTest {
  private final StatusPrinter printer =
      new TextStatusPrinter(InstantSource.fixed(Instant.parse("2030-01-03T05:00:00Z")), false);
  private final ObjectNode job =
      json(
          """
          {'namespace': 'ml', 'kind': 'TFJob', 'name': 'wide', 'state': 'Running', 'cause': 'fine',
           'creationTime': '2030-01-01T00:00:00Z', 'restartCount': 0, 'retries': 0,
           'replicaCounts': {'active': 1, 'desired': 2}, 'conditions': [{}],
           'runPolicy': {'backoffLimit': null}}
          """);

  @Test
  void aWatchPrintsItsHeaderOnceAndLinesLaterRowsUpUnderIt() {
    assertThat(printer.changes(List.of(job), List.of()))
        .containsExactly(
            "KIND    NAME   STATE     ACTIVE   RESTARTS   AGE   CAUSE",
            "TFJob   wide   Running   1/2      0          2d    fine");
    assertThat(printer.changes(List.of(), List.of(job.put("name", "w"))))
        .containsExactly("TFJob   w      Deleted   1/2      0          2d");
  }

  @Test
  void aJobsOwnTextCanNeitherStartALineNorDriveTheTerminal() {
    String text = "bad\nTFJob forged\33]0;title\7\33[2J";
    job.put("cause", text).putArray("warnings").add(text);
    job.putArray("replicas").addObject().put("state", "Failed").put("message", text);

    assertThat(printer.details(job))
        .anyMatch(line -> line.contains("forged"))
        .allMatch(line -> line.matches("\\P{Cc}*"));
    assertThat(printer.list(List.of(job))).hasSize(2).allMatch(line -> line.matches("\\P{Cc}*"));
  }

  @Test
  void aWatchPrintsALogOnceWithEveryLinePrefixed() {
    job.withArray("/failureLogs/first").addObject().put("text", "Traceback\nTFJob forged\33[2J");

    assertThat(printer.update(job, false)).containsSequence("  | Traceback", "  | TFJob forged");
    assertThat(printer.update(job, false)).noneMatch(line -> line.contains("Traceback"));
  }

  @Test
  void theOneFailedReplicaOfAWideJobIsNotCutOff() {
    for (int index = 0; index < 1_000; index++) {
      job.withArrayProperty("replicas")
          .add(
              json(
                  "{'role': 'Worker', 'index': %d, 'state': '%s'}",
                  index, index == 900 ? "Failed" : "Running"));
    }

    assertThat(printer.details(job))
        .anyMatch(line -> line.matches("Worker 900 +Failed.*"))
        .endsWith("and 960 more; -o json lists them all");
  }

  @Test
  void aFinishedJobIsNotSaidToHaveActiveReplicas() {
    job.put("state", "Failed").put("completionTime", "2030-01-02T00:00:00Z");

    assertThat(printer.list(List.of(job))).last().asString().containsPattern("Failed +- +0 ");
  }
}
