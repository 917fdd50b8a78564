package io.coxswain.diagnosis;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.status.ErrorReport;
import io.coxswain.text.LogSanitizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads the logs of real failures, which {@code src/test/failures/regenerate.py} makes. */
class FailureLogsTest {
  private static final Path LOGS = Path.of("src/test/resources/failure-logs");

  record Row(String file, int exitCode, String role, String code, String summary) {}

  static List<Row> index() throws IOException {
    return Files.readAllLines(LOGS.resolve("index.txt")).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> line.split(" +", 5))
        .map(cells -> new Row(cells[0], Integer.parseInt(cells[1]), cells[2], cells[3], cells[4]))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("index")
  void eachLogGivesTheErrorInTheIndex(Row row) throws IOException {
    Optional<ErrorReport> report = find(row.file(), row.exitCode());

    assertThat(report.map(found -> found.reason() + " " + found.summary()).orElse("- -"))
        .isEqualTo(row.code() + " " + row.summary());
    assertThat(report.filter(found -> found.reason().blamesPeer()).isPresent())
        .isEqualTo(row.role().equals("victim"));
  }

  @Test
  void theIndexListsEveryLog() throws IOException {
    try (Stream<Path> files = Files.list(LOGS)) {
      assertThat(files.map(LOGS::relativize).map(Path::toString).filter(f -> f.endsWith(".log")))
          .hasSameElementsAs(index().stream().map(Row::file).collect(toSet()));
    }
  }

  @Test
  void theTracebackIsTheProgramsOwnWithoutItsRankTags() throws IOException {
    ErrorReport report = find("torchrun-key.1.log", 1).orElseThrow();

    assertThat(report.message()).isEqualTo("KeyError: 'label'");
    assertThat(report.traceback())
        .startsWith("Traceback (most recent call last):\n  File \"/workspace/train.py\"")
        .endsWith("\nKeyError: 'label'")
        .doesNotContain("[rank", "torchrun");
  }

  @Test
  void nativeFramesAreDropped() throws IOException {
    ErrorReport report = find("xgboost-labels.0.log", 1).orElseThrow();

    assertThat(report.traceback()).contains("trees.py", "XGBoostError").doesNotContain("[bt]");
  }

  @Test
  void theFramesOfAGraphDoNotPushItsErrorOutOfTheMessage() throws IOException {
    assertThat(find("graph-labels.0.log", 1).orElseThrow().message()).contains("label value of 7");
  }

  private static Optional<ErrorReport> find(String file, int exitCode) throws IOException {
    String log = Files.readString(LOGS.resolve(file));
    return ErrorFinder.find(LogSanitizer.tail(log, 128 * 1024), exitCode);
  }
}
