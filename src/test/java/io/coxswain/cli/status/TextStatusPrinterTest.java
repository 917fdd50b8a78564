package io.coxswain.cli.status;

import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** Tests the text output of {@code status}. */
class TextStatusPrinterTest {
  private final StatusPrinter printer =
      new TextStatusPrinter(
          InstantSource.fixed(Instant.parse("2030-01-03T05:00:00Z")), false, new TableFlags());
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

  @Test
  void theLatestErrorComesBeforeTheTablesAndAWatchRepeatsItOnlyWhenTheJobFails() {
    job.withArray("/failureLogs/first").add(json("{'error': {'message': 'earlier'}}"));
    ObjectNode excerpt = json("{'pod': 'w-1', 'time': 'noon', 'text': 'raw'}");
    excerpt
        .putObject("error")
        .put("summary", "KeyError")
        .put("message", "lr\nTFJob forged\33[2J")
        .put("traceback", "  File x\n");
    job.withArray("/failureLogs/latest").add(excerpt);

    assertThat(printer.details(job))
        .startsWith(
            "TFJob ml/wide: Running",
            "fine",
            "",
            "Latest error: KeyError, in pod w-1 at noon",
            "  | lr",
            "  | TFJob forged",
            "  |",
            "  |   File x",
            "")
        .endsWith("  | raw");
    assertThat(printer.update(job, false)).doesNotContain("  | lr");
    assertThat(printer.update(job.put("state", "Failed"), false)).contains("  | lr");
  }

  @Test
  void theProgressColumnAppearsWithTheFirstJobThatHasAny() {
    printer.changes(List.of(job), List.of());
    job.set("progress", json("{'step': 7, 'total': 90}"));

    assertThat(printer.changes(List.of(job), List.of()))
        .containsExactly(
            "KIND    NAME   STATE     ACTIVE   RESTARTS   AGE   PROGRESS       CAUSE",
            "TFJob   wide   Running   1/2      0          2d    step 7 of 90   fine");
    assertThat(printer.details(job)).anyMatch(line -> line.matches("Progress +step 7 of 90"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 | 0 | 1 of 2
          0 | 2 | 2 of 2 (container restarts)
          1 | 2 | 2 of 2 (2 container restarts and 1 replacement, counted separately)
          """)
  void theRetriesUsedAreTheHigherOfTheTwoCounts(int retries, int inPlace, String text) {
    job.put("retries", retries).put("containerRestarts", inPlace);
    job.putObject("runPolicy").put("backoffLimit", 2);

    assertThat(printer.details(job)).contains("Retries used   " + text);
  }
}
