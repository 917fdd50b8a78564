package io.coxswain.cli.status;

import io.coxswain.text.Json;
import io.coxswain.text.LogSanitizer;
import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Formats the logs of a job's first and latest failures for {@code status JOB}. */
final class FailureLogFormatter {
  /**
   * How many lines are shown for each container other than the likeliest cause, whose log is shown
   * whole. The others usually failed only because they lost a peer.
   */
  private static final int MAX_LINES_OF_PEERS = 10;

  private FailureLogFormatter() {}

  static List<String> of(JsonNode job) {
    JsonNode logs = job.path("failureLogs");
    if (logs.hasNonNull("unavailable")) {
      return hasFailed(job)
          ? List.of(
              "", "Logs are not shown. " + MessageText.oneLine(Json.text(logs, "unavailable")))
          : List.of();
    }
    List<String> lines = new ArrayList<>();
    addFailure(lines, "First failure", logs.path("first"));
    addFailure(lines, "Latest failure", logs.path("latest"));
    return lines;
  }

  private static boolean hasFailed(JsonNode job) {
    return Json.text(job, "state").equals("Failed")
        || job.path("restartCount").asInt(0) > 0
        || job.at("/replicaCounts/failed").asInt(0) > 0;
  }

  private static void addFailure(List<String> lines, String title, JsonNode excerpts) {
    for (int index = 0; index < excerpts.size(); index++) {
      JsonNode excerpt = excerpts.get(index);
      lines.add("");
      lines.add(
          MessageText.oneLine((index == 0 ? title : "Also failed") + ": " + describe(excerpt)));
      List<String> text = LogSanitizer.printable(Json.text(excerpt, "text")).lines().toList();
      int skipped = index == 0 ? 0 : Math.max(0, text.size() - MAX_LINES_OF_PEERS);
      if (skipped > 0) {
        lines.add("  (-o json has " + MessageText.count(skipped, "earlier line") + ")");
      }
      // The prefix stops a program's output from forging a line of Coxswain's.
      text.stream().skip(skipped).forEach(line -> lines.add("  | " + line));
    }
  }

  private static String describe(JsonNode excerpt) {
    return "pod %s, container %s, exit code %s in attempt %s at %s"
        .formatted(
            Json.text(excerpt, "pod"),
            Json.text(excerpt, "container"),
            excerpt.path("exitCode"),
            excerpt.path("attempt"),
            Json.text(excerpt, "time"));
  }
}
