package io.coxswain.cli.status;

import io.coxswain.text.Json;
import io.coxswain.text.LogSanitizer;
import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Formats the error that a failed container's log shows: its message, and then its traceback. */
public final class ErrorFormatter {
  private ErrorFormatter() {}

  /**
   * Returns the message and the traceback as printable lines. Each has a prefix, which stops a
   * program's output from forging a line of Coxswain's.
   */
  public static List<String> quote(String message, String traceback) {
    String text = message.stripTrailing() + "\n\n" + traceback.stripTrailing();
    return LogSanitizer.printable(text)
        .stripTrailing()
        .lines()
        .dropWhile(String::isBlank)
        .map(line -> ("| " + line).stripTrailing())
        .toList();
  }

  /**
   * Formats the error of the likeliest cause of a job's latest failure. If that container's log
   * shows none, the result is empty, because the errors of its peers would mislead.
   */
  static List<String> ofLatestFailure(JsonNode job) {
    JsonNode logs = job.path("failureLogs");
    JsonNode excerpt = logs.path(logs.path("latest").isEmpty() ? "first" : "latest").path(0);
    if (!excerpt.hasNonNull("error")) {
      return List.of();
    }
    JsonNode error = excerpt.path("error");
    List<String> lines = new ArrayList<>();
    lines.add("");
    lines.add(
        MessageText.oneLine(
            "Latest error: %s, in pod %s at %s"
                .formatted(
                    Json.text(error, "summary"),
                    Json.text(excerpt, "pod"),
                    Json.text(excerpt, "time"))));
    quote(Json.text(error, "message"), Json.text(error, "traceback"))
        .forEach(line -> lines.add("  " + line));
    return lines;
  }
}
