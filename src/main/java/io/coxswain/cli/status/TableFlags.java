package io.coxswain.cli.status;

import static java.util.stream.Collectors.joining;

import io.coxswain.cli.client.Terminal;
import io.coxswain.model.status.JobResult;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The options that order a table of jobs, and add columns of their results and labels to it. */
public final class TableFlags {
  private static final int MAX_RESULT_BYTES = 60;

  @Option(
      names = "--sort",
      paramLabel = "KEY",
      description = "Sort by this number in the jobs' results. Jobs without it come last.")
  String sortKey = "";

  @Option(
      names = "--order",
      paramLabel = "ORDER",
      description = "asc or desc, for --sort. Default: asc.")
  String order = "";

  @Option(names = "--show-labels", description = "Add a column of labels.")
  boolean showLabels;

  /** Throws {@link IllegalArgumentException} if an option is wrong. */
  public void check() {
    if (sortKey.isEmpty() && !order.isEmpty()) {
      throw new IllegalArgumentException("--order needs --sort");
    }
    order();
  }

  public String sortKey() {
    return sortKey;
  }

  /** Empty unless the jobs are sorted. */
  public String order() {
    return sortKey.isEmpty()
        ? ""
        : Terminal.choose("--order", order.isEmpty() ? "asc" : order, "asc", "desc");
  }

  /** The headers of the added columns, for a table in which some job has a result or none has. */
  public List<String> headers(boolean hasResults) {
    return columns(
        hasResults, sortKey.isEmpty() ? "RESULT" : sortKey.toUpperCase(Locale.ROOT), "LABELS");
  }

  public List<String> cells(JsonNode job, boolean hasResults) {
    String result =
        sortKey.isEmpty()
            ? MessageText.head(Json.text(job, "result"), MAX_RESULT_BYTES)
            : numberOf(job)
                .map(number -> BigDecimal.valueOf(number).stripTrailingZeros())
                .map(TableFlags::format)
                .orElse("");
    return columns(hasResults, result, labelsOf(job));
  }

  static String labelsOf(JsonNode job) {
    return job.path("labels")
        .propertyStream()
        .map(label -> label.getKey() + "=" + label.getValue().asString())
        .collect(joining(","));
  }

  /** Jobs that tie keep their order. */
  List<ObjectNode> sort(List<ObjectNode> jobs) {
    if (sortKey.isEmpty()) {
      return jobs;
    }
    int sign = order().equals("desc") ? -1 : 1;
    return jobs.stream()
        .map(
            job ->
                Map.entry(
                    job,
                    numberOf(job).map(number -> sign * number).orElse(Double.POSITIVE_INFINITY)))
        .sorted(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  private Optional<Double> numberOf(JsonNode job) {
    return Optional.ofNullable(JobResult.numbersOf(Json.text(job, "result")).get(sortKey));
  }

  private static String format(BigDecimal number) {
    return Math.abs(number.scale()) > 20 ? number.toString() : number.toPlainString();
  }

  private List<String> columns(boolean hasResults, String result, String labels) {
    List<String> cells = new ArrayList<>();
    if (hasResults || !sortKey.isEmpty()) {
      cells.add(result.isEmpty() ? "-" : result);
    }
    if (showLabels) {
      cells.add(labels.isEmpty() ? "-" : labels);
    }
    return cells;
  }
}
