package io.coxswain.cli.history;

import io.coxswain.cli.status.ColumnFormatter;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Formats a report of usage as a table. */
final class UsageTable {
  private static final List<String> PARTS =
      List.of("total", "starting", "training", "stalled", "recovering");

  private UsageTable() {}

  /** Shows pod hours if they are asked for, or if no job had an accelerator. */
  static List<String> of(JsonNode report, boolean podHours) {
    boolean inPodHours = podHours || report.at("/total/acceleratorHours/total").asDouble(0) == 0;
    String unit = inPodHours ? "podHours" : "acceleratorHours";
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        Stream.concat(
                Stream.of(Json.text(report, "groupBy").replaceFirst("^label:", ""), "jobs"),
                PARTS.stream())
            .map(header -> header.toUpperCase(Locale.ROOT))
            .toList());
    for (JsonNode group : report.path("items")) {
      String key = Json.text(group, "key");
      rows.add(row(key.isEmpty() ? "(none)" : key, group, unit));
    }
    rows.add(row("(all)", report.path("total"), unit));
    String title =
        "%s hours from %s to %s"
            .formatted(
                inPodHours ? "Pod" : "Accelerator",
                Json.text(report, "from"),
                Json.text(report, "to"));
    List<String> lines = new ArrayList<>(List.of(MessageText.oneLine(title), ""));
    lines.addAll(new ColumnFormatter().align(rows));
    for (JsonNode gap : report.path("gaps")) {
      lines.add(
          MessageText.oneLine(
              "Jobs may be missing from %s to %s, when nothing was recorded."
                  .formatted(Json.text(gap, "from"), Json.text(gap, "to"))));
    }
    return lines;
  }

  static String hours(double hours) {
    return hours > 0 && hours < 0.005 ? "<0.01" : String.format(Locale.ROOT, "%.2f", hours);
  }

  private static List<String> row(String key, JsonNode group, String unit) {
    return Stream.concat(
            Stream.of(key, group.path("jobs").asString("0")),
            PARTS.stream().map(part -> hours(group.path(unit).path(part).asDouble(0))))
        .toList();
  }
}
