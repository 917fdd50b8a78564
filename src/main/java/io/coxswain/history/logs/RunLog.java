package io.coxswain.history.logs;

import static java.util.Comparator.comparing;

import io.coxswain.text.LogSanitizer;
import java.time.Instant;
import java.util.Comparator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The end of the log of one run of a container.
 *
 * @param time when the run ended, or when it was read if it still ran
 * @param exitCode null if it still ran
 * @param truncated whether the log had more before this text
 * @param text as the kubelet sent it. Use {@link #printable} to store or show it
 */
public record RunLog(
    Key key,
    String replica,
    String node,
    Instant time,
    @Nullable Integer exitCode,
    boolean truncated,
    String text) {
  public static final int MAX_LINES = 1_000;
  public static final int MAX_BYTES = 32 * 1024;
  public static final int MAX_PER_ATTEMPT = 8;

  /**
   * Identifies a run within its job.
   *
   * @param generation how many pods the replica had had before in this attempt
   * @param run the container's restart count
   */
  public record Key(int attempt, String pod, int generation, String container, int run) {}

  public String printable() {
    return LogSanitizer.tail(text, MAX_BYTES);
  }

  /** A pod that was blamed may have succeeded later in the same attempt, and that run is not. */
  public boolean isCulprit(Predicate<Key> blamed) {
    return (exitCode == null || exitCode != 0) && blamed.test(key);
  }

  /** Orders the culprits first, then the others that failed, and each of those oldest first. */
  public static Comparator<RunLog> culpritsFirst(Predicate<Key> blamed) {
    return comparing((RunLog log) -> !log.isCulprit(blamed))
        .thenComparing(log -> log.exitCode == null || log.exitCode == 0)
        .thenComparing(RunLog::time)
        .thenComparing(log -> log.key.pod())
        .thenComparingInt(log -> log.key.generation())
        .thenComparingInt(log -> log.key.run());
  }
}
