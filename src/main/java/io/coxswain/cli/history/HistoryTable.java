package io.coxswain.cli.history;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.cli.status.ColumnFormatter;
import io.coxswain.cli.status.JobDetails;
import io.coxswain.cli.status.TableFlags;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Formats recorded jobs as a table. */
final class HistoryTable {
  private static final int MAX_CAUSE_BYTES = 160;

  private record Column(String header, boolean shown, Function<JsonNode, String> cell) {}

  private HistoryTable() {}

  /** UIDs are shown only if a name was used twice, since only then do other commands need one. */
  static List<String> of(
      List<JsonNode> jobs, boolean withNamespace, TableFlags flags, Instant now) {
    if (jobs.isEmpty()) {
      return List.of();
    }
    boolean hasResults = jobs.stream().anyMatch(job -> job.hasNonNull("result"));
    long names =
        jobs.stream()
            .map(job -> List.of(job.path("namespace"), job.path("kind"), job.path("name")))
            .distinct()
            .count();
    List<Column> columns =
        Stream.of(
                new Column("NAMESPACE", withNamespace, job -> Json.text(job, "namespace")),
                new Column("KIND", true, job -> Json.text(job, "kind")),
                new Column("NAME", true, job -> Json.text(job, "name")),
                new Column("UID", names < jobs.size(), job -> Json.text(job, "uid")),
                new Column("STATE", true, HistoryTable::state),
                new Column("RESTARTS", true, job -> job.path("restartCount").asString("-")),
                new Column("AGE", true, job -> age(Json.time(job, "creationTime"), now)),
                new Column("DELETED", true, job -> age(Json.time(job, "deletionTime"), now)),
                new Column("DURATION", true, job -> duration(job, now)),
                new Column(
                    "ACCELERATOR-HOURS",
                    jobs.stream().anyMatch(job -> hours(job) > 0),
                    job -> UsageTable.hours(hours(job))))
            .filter(Column::shown)
            .toList();
    List<List<String>> rows = new ArrayList<>();
    rows.add(row(columns.stream().map(Column::header), flags.headers(hasResults), "CAUSE"));
    for (JsonNode job : jobs) {
      rows.add(
          row(
              columns.stream().map(column -> column.cell().apply(job)),
              flags.cells(job, hasResults),
              MessageText.head(Json.text(job, "cause"), MAX_CAUSE_BYTES)));
    }
    return new ColumnFormatter().align(rows);
  }

  private static List<String> row(Stream<String> first, List<String> added, String last) {
    return Stream.concat(first, Stream.concat(added.stream(), Stream.of(last))).toList();
  }

  /** A job that was deleted before it ended keeps its last state in the history. */
  private static String state(JsonNode job) {
    return job.hasNonNull("deletionTime") && !job.hasNonNull("completionTime")
        ? "Deleted"
        : Json.text(job, "state");
  }

  private static double hours(JsonNode job) {
    return job.at("/acceleratorHours/total").asDouble(0);
  }

  private static String age(@Nullable Instant time, Instant now) {
    return time == null ? "-" : JobDetails.age(time, now);
  }

  private static String duration(JsonNode job, Instant now) {
    Instant start = Json.time(job, "startTime");
    Instant end =
        requireNonNullElse(
            Json.time(job, "completionTime"),
            requireNonNullElse(Json.time(job, "deletionTime"), now));
    return start == null
        ? "-"
        : Durations.format(Durations.max(Duration.ZERO, Duration.between(start, end)));
  }
}
