package io.coxswain.history.store;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Asks for one page of the history.
 *
 * @param sortKey a key of the jobs' results, or empty for the order of creation
 * @param after null for the first page
 */
public record PageRequest(
    JobSelection jobs, String sortKey, boolean descending, int limit, @Nullable Position after) {

  /**
   * A place in the list. Each page is found by it in an index, so a late page costs no more than
   * the first.
   *
   * @param result null among the jobs that are ordered by creation
   */
  public record Position(@Nullable Double result, long created, long id) {
    private static final Pattern FORM =
        Pattern.compile("(-?\\d{1,18})_(\\d{1,18})(?:_(-?\\d{1,9}\\.\\d{1,20}(?:E-?\\d{1,3})?))?");

    /** Returns empty unless a page gave this cursor. */
    public static Optional<Position> parse(String cursor) {
      Matcher parts = FORM.matcher(cursor);
      return parts.matches()
          ? Optional.of(
              new Position(
                  parts.group(3) == null ? null : Double.valueOf(parts.group(3)),
                  Long.parseLong(parts.group(1)),
                  Long.parseLong(parts.group(2))))
          : Optional.empty();
    }

    String cursor() {
      return created + "_" + id + (result == null ? "" : "_" + result);
    }
  }
}
