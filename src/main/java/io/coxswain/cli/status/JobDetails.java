package io.coxswain.cli.status;

import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Formats one job for {@code status JOB}: its state and cause, then tables of its replicas,
 * restarts, resizes and settings. An instance lives for one call.
 */
final class JobDetails {
  private static final int MAX_REPLICAS = 40;

  /**
   * The order of replica states when the list must be cut short. Those that need attention come
   * first.
   */
  private static final List<String> STATES_BY_URGENCY =
      List.of("Failed", "Pending", "Terminating", "Absent", "Running", "Succeeded");

  private final JsonNode job;
  private final Instant now;
  private final List<String> lines = new ArrayList<>();

  private JobDetails(JsonNode job, Instant now) {
    this.job = job;
    this.now = now;
  }

  static List<String> of(JsonNode detail, Instant now) {
    JobDetails details = new JobDetails(detail, now);
    details.addSummary();
    details.addReplicas();
    details.addHistory();
    details.addSettings();
    return details.lines;
  }

  static String title(JsonNode job) {
    return Json.text(job, "kind")
        + " "
        + Json.text(job, "namespace")
        + "/"
        + Json.text(job, "name");
  }

  /** Formats an age in its largest unit only, such as {@code 3h}. */
  static String age(Instant then, Instant now) {
    String exact =
        Durations.format(Duration.ofSeconds(Math.max(0, Duration.between(then, now).toSeconds())));
    return exact.replaceFirst("(?<=[dhms])\\d.*", "");
  }

  private void addSummary() {
    lines.add(title(job) + ": " + Json.text(job, "state"));
    lines.add(
        job.path("conditions").isEmpty()
            ? "No operator has reported on this job yet."
            : MessageText.oneLine(Json.text(job, "cause")));
    List<List<String>> rows = new ArrayList<>();
    if (job.hasNonNull("reason")) {
      rows.add(List.of("Reason", Json.text(job, "reason")));
    }
    addTime(rows, "Created", "creationTime");
    addTime(rows, "Started", "startTime");
    addTime(rows, "Ended", "completionTime");
    addTime(rows, "To be deleted", "deleteTime");
    JsonNode limit = job.at("/runPolicy/backoffLimit");
    rows.add(List.of("Retries used", job.path("retries") + (limit.isNull() ? "" : " of " + limit)));
    rows.add(List.of("Recovery", Json.text(job.path("recovery"), "description")));
    job.path("warnings").forEach(text -> rows.add(List.of("Warning", text.asString())));
    addTable(List.of(), rows.stream());
  }

  private void addTime(List<List<String>> rows, String label, String field) {
    Instant time = Json.time(job, field);
    if (time != null) {
      rows.add(List.of(label, time + (time.isAfter(now) ? "" : " (" + age(time, now) + " ago)")));
    }
  }

  private void addReplicas() {
    JsonNode all = job.path("replicas");
    Stream<JsonNode> shown = all.valueStream();
    if (all.size() > MAX_REPLICAS) {
      shown =
          shown.sorted(
              Comparator.comparing(each -> STATES_BY_URGENCY.indexOf(cell(each, "state"))));
    }
    addTable(
        List.of("REPLICA", "STATE", "NODE", "EXIT", "DETAIL"),
        shown
            .limit(MAX_REPLICAS)
            .map(
                each ->
                    List.of(
                        cell(each, "role") + " " + cell(each, "index"),
                        cell(each, "state"),
                        cell(each, "node"),
                        cell(each, "exitCode"),
                        Stream.of(Json.text(each, "reason"), Json.text(each, "message"))
                            .filter(text -> !text.isEmpty())
                            .collect(Collectors.joining(": ")))));
    if (all.size() > MAX_REPLICAS) {
      lines.add("and " + (all.size() - MAX_REPLICAS) + " more; -o json lists them all");
    }
  }

  private void addHistory() {
    addTable(
        List.of("RESTARTED", "COST", "CAUSE"),
        job.path("restarts")
            .valueStream()
            .map(
                each ->
                    List.of(
                        timeToTheSecond(each),
                        each.path("charged").asBoolean() ? "1 retry" : "none",
                        cell(each, "cause"))));
    addTable(
        List.of("RESIZED", "FROM", "TO", "CAUSE"),
        job.path("resizes")
            .valueStream()
            .map(
                each ->
                    List.of(
                        timeToTheSecond(each),
                        cell(each, "from"),
                        cell(each, "to"),
                        cell(each, "cause"))));
  }

  private void addSettings() {
    addTable(
        List.of("SETTING", "VALUE", "FROM"),
        job.path("settings")
            .valueStream()
            .filter(each -> !cell(each, "origin").equals("default"))
            .map(each -> List.of(cell(each, "name"), cell(each, "value"), cell(each, "origin"))));
  }

  private void addTable(List<String> header, Stream<List<String>> cells) {
    List<List<String>> rows = cells.collect(Collectors.toCollection(ArrayList::new));
    if (rows.isEmpty()) {
      return;
    }
    if (!header.isEmpty()) {
      rows.add(0, header);
    }
    lines.add("");
    lines.addAll(new ColumnFormatter().align(rows));
  }

  private static String timeToTheSecond(JsonNode event) {
    return cell(event, "time").replaceFirst("\\.\\d+", "");
  }

  private static String cell(JsonNode parent, String field) {
    return parent.hasNonNull(field) ? parent.get(field).asString() : "-";
  }
}
