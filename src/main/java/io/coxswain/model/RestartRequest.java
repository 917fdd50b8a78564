package io.coxswain.model;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A user's request to end one attempt of one job and begin the next, held in an annotation.
 *
 * <p>The status write that begins the next attempt also makes the request obsolete, so it takes
 * effect exactly once and nobody has to remove it. The UID keeps a copy of the manifest from
 * restarting another job.
 */
public record RestartRequest(String uid, int attempt) {
  public static final String ANNOTATION = "coxswain.io/restart-attempt";

  private static final Pattern FORM = Pattern.compile("([^/]+)/(\\d{1,9})");

  /** The request that ends a job's current attempt. */
  public static RestartRequest of(Job job) {
    return new RestartRequest(job.id().uid(), job.status().recovery().attempt().number());
  }

  public static Optional<RestartRequest> parse(String text) {
    Matcher parts = FORM.matcher(text);
    return parts.matches()
        ? Optional.of(new RestartRequest(parts.group(1), Integer.parseInt(parts.group(2))))
        : Optional.empty();
  }

  @Override
  public String toString() {
    return uid + "/" + attempt;
  }
}
