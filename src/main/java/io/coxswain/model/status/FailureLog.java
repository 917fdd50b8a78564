package io.coxswain.model.status;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import io.coxswain.model.CrdSchemaHint;
import io.coxswain.model.JobId;
import io.coxswain.model.ResourceKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The end of the logs of a job's first and latest failures. Logs can hold secrets, so this is
 * stored as an object of its own, which needs other rights than the job does.
 */
public record FailureLog(
    @CrdSchemaHint("The containers of the job's first failure, likeliest cause first.")
        List<Excerpt> first,
    @CrdSchemaHint("Those of its latest failure. Empty until there has been a second.")
        List<Excerpt> latest) {
  public static final ResourceKind KIND =
      new ResourceKind("coxswain.io", "v1", "FailureLog", "failurelogs");
  public static final FailureLog EMPTY = new FailureLog(List.of(), List.of());

  public static final int MAX_LINES = 200;
  public static final int MAX_BYTES = 16 * 1024;
  public static final int MAX_CONTAINERS = 3;

  /** Outside a gang, replicas that fail within this time probably do so for one reason. */
  private static final Duration SAME_FAILURE = Duration.ofMinutes(1);

  private static final Comparator<Excerpt> OLDEST_FIRST =
      comparingInt(Excerpt::attempt)
          .thenComparing(Excerpt::time)
          .thenComparingInt(Excerpt::generation)
          .thenComparingInt(Excerpt::restarts)
          .thenComparing(Excerpt::pod)
          .thenComparing(Excerpt::container);

  private static final Comparator<Excerpt> LIKELIEST_CAUSE_FIRST =
      comparing((Excerpt excerpt) -> !excerpt.blamed()).thenComparing(OLDEST_FIRST);

  /** The end of the log of one run of a container. */
  public record Excerpt(
      String pod,
      String node,
      String container,
      @CrdSchemaHint("The job's attempt, counted from 0.") int attempt,
      @CrdSchemaHint("How many pods the replica had had before in this attempt.") int generation,
      @CrdSchemaHint("How often the container had been restarted in this pod.") int restarts,
      @CrdSchemaHint(value = "When the container ended.", required = true) Instant time,
      int exitCode,
      @CrdSchemaHint("The job's status named this pod as the cause.") boolean blamed,
      @CrdSchemaHint("At most the last " + MAX_LINES + " lines and " + MAX_BYTES + " bytes.")
          String text,
      @CrdSchemaHint("The error that the log shows, if one was recognised.")
          @Nullable ErrorReport error) {

    public boolean isSameRun(Excerpt other) {
      return hasSameCounters(other) && pod.equals(other.pod) && container.equals(other.container);
    }

    public Excerpt withLog(String newText, @Nullable ErrorReport newError) {
      return with(blamed, newText, newError);
    }

    public Excerpt withBlame(boolean isBlamed) {
      return with(isBlamed, text, error);
    }

    private Excerpt with(boolean isBlamed, String newText, @Nullable ErrorReport newError) {
      return new Excerpt(
          pod,
          node,
          container,
          attempt,
          generation,
          restarts,
          time,
          exitCode,
          isBlamed,
          newText,
          newError);
    }

    private boolean hasSameCounters(Excerpt other) {
      return attempt == other.attempt
          && generation == other.generation
          && restarts == other.restarts;
    }
  }

  /** The UID keeps a job from finding the logs of an earlier one that had its name. */
  public static String nameOf(JobId job) {
    return job.name() + "-" + job.uid();
  }

  public Stream<Excerpt> excerpts() {
    return Stream.concat(first.stream(), latest.stream());
  }

  /**
   * Adds the excerpts that belong to the first or the latest failure. Adding one again changes
   * nothing, so an operator that takes a job over may read the same logs once more.
   */
  public FailureLog with(List<Excerpt> excerpts, boolean gang) {
    FailureLog log = this;
    for (Excerpt excerpt : excerpts.stream().sorted(OLDEST_FIRST).toList()) {
      log = log.with(excerpt, gang);
    }
    return log;
  }

  private FailureLog with(Excerpt excerpt, boolean gang) {
    if (first.isEmpty() || belongsTo(first, excerpt, gang)) {
      return new FailureLog(add(first, excerpt), latest);
    }
    if (!latest.isEmpty() && belongsTo(latest, excerpt, gang)) {
      return new FailureLog(first, add(latest, excerpt));
    }
    boolean isNewer =
        OLDEST_FIRST.compare(excerpt, oldestOf(latest.isEmpty() ? first : latest)) > 0;
    return isNewer ? new FailureLog(first, List.of(excerpt)) : this;
  }

  private static boolean belongsTo(List<Excerpt> failure, Excerpt excerpt, boolean gang) {
    Excerpt oldest = oldestOf(failure);
    if (gang) {
      return oldest.attempt() == excerpt.attempt();
    }
    return oldest.hasSameCounters(excerpt)
        && Duration.between(oldest.time(), excerpt.time()).abs().compareTo(SAME_FAILURE) <= 0;
  }

  private static Excerpt oldestOf(List<Excerpt> failure) {
    return Collections.min(failure, OLDEST_FIRST);
  }

  private static List<Excerpt> add(List<Excerpt> failure, Excerpt excerpt) {
    boolean blamed =
        excerpt.blamed() || failure.stream().anyMatch(old -> old.blamed && old.isSameRun(excerpt));
    return Stream.concat(
            failure.stream().filter(old -> !old.isSameRun(excerpt)),
            Stream.of(excerpt.withBlame(blamed)))
        .sorted(LIKELIEST_CAUSE_FIRST)
        .limit(MAX_CONTAINERS)
        .toList();
  }
}
