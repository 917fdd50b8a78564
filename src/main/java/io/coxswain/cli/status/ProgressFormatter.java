package io.coxswain.cli.status;

import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** Formats a job's progress, such as {@code step 120 of 500, 2.5 steps/s, 2m32s left}. */
final class ProgressFormatter {
  private ProgressFormatter() {}

  static String of(JsonNode progress, Instant now) {
    List<String> parts = new ArrayList<>();
    parts.add(count(progress, "step", "total"));
    if (progress.hasNonNull("epoch")) {
      parts.add(count(progress, "epoch", "lastEpoch"));
    }
    if (progress.hasNonNull("stepsPerSecond")) {
      parts.add(rate(progress.path("stepsPerSecond").asDouble()));
    }
    Instant end = Json.time(progress, "estimatedEndTime");
    // An estimate that has passed was wrong, and says nothing about the time that is left.
    if (end != null && end.isAfter(now)) {
      boolean ofEpoch = Json.text(progress, "estimateScope").equals("epoch");
      parts.add(
          twoLargestUnits(Duration.between(now, end))
              + (ofEpoch ? " left in this epoch" : " left"));
    }
    return String.join(", ", parts);
  }

  private static String count(JsonNode progress, String field, String lastField) {
    String last = progress.hasNonNull(lastField) ? " of " + progress.path(lastField) : "";
    return field + " " + progress.path(field) + last;
  }

  private static String rate(double stepsPerSecond) {
    return stepsPerSecond >= 1
        ? String.format(Locale.ROOT, "%.1f steps/s", stepsPerSecond)
        : String.format(Locale.ROOT, "%.1f s/step", 1 / stepsPerSecond);
  }

  private static String twoLargestUnits(Duration duration) {
    return Durations.format(duration).replaceFirst("^((?:\\d+[dhms]){2}).+", "$1");
  }
}
