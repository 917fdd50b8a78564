package io.coxswain.cli.status;

import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Formats a table of jobs, or one job's details, as text. It remembers what a watch has already
 * printed, and only the command's thread uses it.
 */
final class TextStatusPrinter implements StatusPrinter {
  private static final List<String> HEADER =
      List.of("NAMESPACE", "KIND", "NAME", "STATE", "ACTIVE", "RESTARTS", "AGE", "PROGRESS");
  private static final int MAX_CAUSE_BYTES = 160;

  private final InstantSource clock;
  private final boolean withNamespace;
  private final TableFlags table;
  private ColumnFormatter columns = new ColumnFormatter();
  private boolean hasHeader;
  private boolean withProgress;
  private boolean withResults;
  private List<String> errorShown = List.of();
  private List<String> logsShown = List.of();

  TextStatusPrinter(InstantSource clock, boolean withNamespace, TableFlags table) {
    this.table = table;
    this.clock = clock;
    this.withNamespace = withNamespace;
  }

  @Override
  public List<String> list(List<ObjectNode> summaries) {
    return changes(summaries, List.of());
  }

  @Override
  public List<String> details(JsonNode detail) {
    List<String> error = ErrorFormatter.ofLatestFailure(detail);
    // A watch prints an error once, and again when the job fails, which is what a user reads last.
    boolean withError = !error.equals(errorShown) || Json.text(detail, "state").equals("Failed");
    errorShown = error;
    List<String> lines =
        new ArrayList<>(JobDetails.of(detail, withError ? error : List.of(), clock.instant()));
    List<String> logs = FailureLogFormatter.of(detail);
    // A watch prints the job at each change, and logs are too long to repeat.
    if (!logs.equals(logsShown)) {
      lines.addAll(logs);
    }
    logsShown = logs;
    return lines;
  }

  @Override
  public List<String> changes(List<ObjectNode> changed, List<ObjectNode> deleted) {
    // Most jobs have no progress and no result, so each column appears with the first job that has,
    // under a new header.
    boolean progress = withProgress || changed.stream().anyMatch(job -> job.hasNonNull("progress"));
    boolean results = withResults || changed.stream().anyMatch(job -> job.hasNonNull("result"));
    if (progress != withProgress || results != withResults) {
      withProgress = progress;
      withResults = results;
      hasHeader = false;
      columns = new ColumnFormatter();
    }
    List<List<String>> rows = new ArrayList<>();
    deleted.forEach(job -> rows.add(row(job.deepCopy().put("state", "Deleted").put("cause", ""))));
    changed.forEach(job -> rows.add(row(job)));
    if (!hasHeader && !rows.isEmpty()) {
      hasHeader = true;
      rows.add(0, join(HEADER, table.headers(withResults), "CAUSE"));
    }
    return columns.align(rows.stream().map(this::shownCells).toList());
  }

  @Override
  public List<String> update(JsonNode detail, boolean deleted) {
    return deleted
        ? List.of(JobDetails.title(detail) + " was deleted")
        : Stream.concat(details(detail).stream(), Stream.of("", "---")).toList();
  }

  private List<String> shownCells(List<String> row) {
    List<String> cells = new ArrayList<>(row);
    if (!withProgress) {
      cells.remove(HEADER.indexOf("PROGRESS"));
    }
    return cells.subList(withNamespace ? 0 : 1, cells.size());
  }

  private static List<String> join(List<String> first, List<String> added, String cause) {
    return Stream.of(first, added, List.of(cause)).flatMap(List::stream).toList();
  }

  private List<String> row(JsonNode job) {
    List<String> first =
        List.of(
            Json.text(job, "namespace"),
            Json.text(job, "kind"),
            Json.text(job, "name"),
            Json.text(job, "state"),
            active(job),
            job.path("restartCount").toString(),
            JobDetails.age(Instant.parse(Json.text(job, "creationTime")), clock.instant()),
            job.hasNonNull("progress")
                ? ProgressFormatter.of(job.path("progress"), clock.instant())
                : "-");
    return join(
        first,
        table.cells(job, withResults),
        MessageText.head(Json.text(job, "cause"), MAX_CAUSE_BYTES));
  }

  /**
   * Shows no count for a finished job, because its counts are frozen at the moment when it ended.
   */
  private static String active(JsonNode job) {
    return job.hasNonNull("completionTime")
        ? "-"
        : job.at("/replicaCounts/active") + "/" + job.at("/replicaCounts/desired");
  }
}
