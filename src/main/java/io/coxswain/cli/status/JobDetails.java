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
public final class JobDetails {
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

  /** Puts the lines of {@code error} between the cause and the first table. */
  static List<String> of(JsonNode detail, List<String> error, Instant now) {
    JobDetails details = new JobDetails(detail, now);
    details.addCause();
    details.lines.addAll(error);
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
  public static String age(Instant then, Instant now) {
    String exact =
        Durations.format(Duration.ofSeconds(Math.max(0, Duration.between(then, now).toSeconds())));
    return exact.replaceFirst("(?<=[dhms])\\d.*", "");
  }

  private void addCause() {
    lines.add(title(job) + ": " + Json.text(job, "state"));
    lines.add(
        job.path("conditions").isEmpty()
            ? "No operator has reported on this job yet."
            : MessageText.oneLine(Json.text(job, "cause")));
  }

  private void addSummary() {
    List<List<String>> rows = new ArrayList<>();
    if (job.hasNonNull("reason")) {
      rows.add(List.of("Reason", Json.text(job, "reason")));
    }
    if (job.hasNonNull("result")) {
      rows.add(List.of("Result", Json.text(job, "result")));
    }
    if (!job.path("labels").isEmpty()) {
      rows.add(List.of("Labels", TableFlags.labelsOf(job)));
    }
    if (job.hasNonNull("progress")) {
      rows.add(List.of("Progress", ProgressFormatter.of(job.path("progress"), now)));
    }
    addTime(rows, "Created", "creationTime");
    addTime(rows, "Started", "startTime");
    addTime(rows, "Ended", "completionTime");
    addTime(rows, "To be deleted", "deleteTime");
    rows.add(List.of("Retries used", retriesUsed()));
    rows.add(List.of("Recovery", Json.text(job.path("recovery"), "description")));
    job.path("warnings").forEach(text -> rows.add(List.of("Warning", text.asString())));
    addTable(List.of(), rows.stream());
  }

  /** The limit bounds two separate counts, so the higher one says how much of it is used. */
  private String retriesUsed() {
    int retries = job.path("retries").asInt(0);
    int containerRestarts = job.path("containerRestarts").asInt(0);
    JsonNode limit = job.at("/runPolicy/backoffLimit");
    String used = Math.max(retries, containerRestarts) + (limit.isNull() ? "" : " of " + limit);
    if (containerRestarts == 0) {
      return used;
    }
    return retries == 0
        ? used + " (container restarts)"
        : "%s (%s and %s, counted separately)"
            .formatted(
                used,
                MessageText.count(containerRestarts, "container restart"),
                MessageText.count(retries, "replacement"));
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
            .map(each -> List.of(timeToTheSecond(each), costOf(each), cell(each, "cause"))));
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

  private static String costOf(JsonNode restart) {
    String cost = restart.path("charged").asBoolean() ? "1 retry" : "none";
    return restart.hasNonNull("container") ? cost + " (container restart)" : cost;
  }

  private static String timeToTheSecond(JsonNode event) {
    return cell(event, "time").replaceFirst("\\.\\d+", "");
  }

  private static String cell(JsonNode parent, String field) {
    return parent.hasNonNull(field) ? parent.get(field).asString() : "-";
  }
}
