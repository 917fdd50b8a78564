package io.coxswain.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.model.JobKey;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request for one page of jobs.
 *
 * @param after the page starts after this key, even if that job has since been deleted. It is null
 *     for the first page.
 */
public record JobQuery(JobFilter filter, int limit, @Nullable JobKey after) {
  public static final List<String> PARAMETERS =
      Stream.concat(JobFilter.PARAMETERS.stream(), Stream.of("limit", "cursor")).toList();

  static final int DEFAULT_LIMIT = 500;

  static final int MAX_LIMIT = 1000;

  /** Reads the {@link #PARAMETERS}, or throws {@link BadParameterException}. */
  public static JobQuery parse(Map<String, String> parameters) {
    String limit = parameters.getOrDefault("limit", "");
    String cursor = parameters.getOrDefault("cursor", "");
    return new JobQuery(
        JobFilter.parse(parameters),
        limit.isEmpty() ? DEFAULT_LIMIT : parseLimit(limit),
        cursor.isEmpty() ? null : parseCursor(cursor));
  }

  /** A cursor is only an encoded job key, so any operator replica can serve the next page. */
  static String cursorAfter(JobKey key) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(key.toString().getBytes(UTF_8));
  }

  private static int parseLimit(String text) {
    if (!text.matches("[1-9]\\d{0,17}")) {
      throw new BadParameterException("limit", text, "write a whole number, 1 or more");
    }
    return (int) Math.min(Long.parseLong(text), MAX_LIMIT);
  }

  private static JobKey parseCursor(String cursor) {
    try {
      String key = new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
      requireJobKey(key);
      return JobKey.parse(key);
    } catch (IllegalArgumentException e) {
      throw new BadParameterException("cursor", cursor, "pass the value of next from a page");
    }
  }

  private static void requireJobKey(String key) {
    if (!key.matches("[a-z]+/[^/]+/[^/]+")) {
      throw new IllegalArgumentException("not a job's key");
    }
  }
}
