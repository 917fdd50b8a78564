package io.coxswain.cli.status;

import io.coxswain.text.Json;
import io.coxswain.text.LogSanitizer;
import io.coxswain.text.Words;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The logs of a job's first and latest failures, as {@code status JOB} prints them. */
final class FailureLogFormatter {
  /** The likeliest cause is printed whole. The others have mostly just lost a peer. */
  private static final int LINES_OF_OTHERS = 10;

  private FailureLogFormatter() {}

  static List<String> of(JsonNode job) {
    JsonNode logs = job.path("failureLogs");
    if (logs.hasNonNull("unavailable")) {
      return hasFailed(job)
          ? List.of("", "Logs are not shown. " + Words.oneLine(Json.text(logs, "unavailable")))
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
      lines.add(Words.oneLine((index == 0 ? title : "Also failed") + ": " + describe(excerpt)));
      List<String> text = LogSanitizer.printable(Json.text(excerpt, "text")).lines().toList();
      int skipped = index == 0 ? 0 : Math.max(0, text.size() - LINES_OF_OTHERS);
      if (skipped > 0) {
        lines.add("  (-o json has " + Words.count(skipped, "earlier line") + ")");
      }
      // The prefix keeps a program's output from passing for a line of ours.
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
