package io.coxswain.cli.logs;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.cli.client.ArchivedJob;
import io.coxswain.text.Json;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Prints the ends of logs that the operator's history has kept. */
record SavedLogs(ArchivedJob job, LogSelection selection, LogPrinter printer) {
  /** Prints each attempt before the given one, under a heading that says how it ended. */
  void printAttemptsBefore(int end) throws InterruptedException {
    for (JsonNode attempt : job.attempts()) {
      int number = attempt.path("number").asInt(0);
      if (number < end && printer.flush()) {
        String cause = Json.text(attempt, "cause");
        printer.heading("Attempt " + number + (cause.isEmpty() ? "" : ": " + cause));
        if (!print(number, Set.of())) {
          printer.heading("The history has no such logs of it");
        }
      }
    }
  }

  /** Prints one attempt's logs, the culprit's first, and returns whether it has any. */
  boolean print(int attempt, Set<String> skippedReplicas) throws InterruptedException {
    List<JsonNode> logs =
        job.logs(attempt)
            .valueStream()
            .filter(
                log ->
                    selection.includes(Json.text(log, "replica"))
                        && !skippedReplicas.contains(Json.text(log, "replica")))
            .filter(
                log ->
                    selection.container().isEmpty()
                        || selection.container().equals(Json.text(log, "container")))
            .toList();
    logs.forEach(log -> printer.reserve(Json.text(log, "replica")));
    for (JsonNode log : logs) {
      String replica = Json.text(log, "replica");
      // A carriage return redraws a line, and does not end it.
      String text = Json.text(log, "text");
      List<String> lines =
          text.isEmpty() ? List.of() : List.of(text.replaceFirst("\n\\z", "").split("\n", -1));
      int start = Math.max(0, lines.size() - requireNonNullElse(selection.tail(), lines.size()));
      if (start == 0 && log.path("truncated").asBoolean(false)) {
        printer.heading("Only the end of the log of " + replica + " was kept");
      }
      printer.savedText(replica, lines.subList(start, lines.size()));
    }
    return !logs.isEmpty();
  }
}
