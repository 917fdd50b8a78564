package io.coxswain.plan.failure;

import io.coxswain.model.Job;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.observed.LogDiagnosis;
import io.coxswain.model.rules.Verdict;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import io.coxswain.plan.reason.FailureReason;
import org.jspecify.annotations.Nullable;

/** Applies a role's restart policy, and the settings that say which failures are retried. */
final class RetryRules {
  private static final int FIRST_SIGNAL_CODE = 128;

  private RetryRules() {}

  /** The verdict for a failure whose log matches no pattern. */
  static Verdict verdictOf(Job job, Role role, @Nullable Integer exitCode) {
    return role.failureRule().verdictOf(exitCode, verdictOfPolicy(job, role, exitCode));
  }

  private static Verdict verdictOfPolicy(Job job, Role role, @Nullable Integer exitCode) {
    return switch (role.restartPolicy()) {
      case ALWAYS, ON_FAILURE, REPLACE -> Verdict.RETRYABLE;
      case NEVER -> Verdict.PERMANENT;
      case EXIT_CODE ->
          exitCode == null || isRetryable(job.spec().settings(), exitCode)
              ? Verdict.RETRYABLE
              : Verdict.PERMANENT;
    };
  }

  /** A failure, with the verdict of the pattern that its log matches, if that changes anything. */
  static ReplicaResult withLogPatterns(Job job, Role role, ReplicaResult result, LogDiagnosis log) {
    if (result.is(Verdict.RETRYABLE) && isFatal(job, log)) {
      return result.withVerdict(
          Verdict.PERMANENT, new FailureReason.LogMatched(result.reason(), Setting.FATAL_ON_LOG));
    }
    // Under Never, the user has said that the work must not run twice.
    if (result.is(Verdict.PERMANENT)
        && role.restartPolicy() == RestartPolicy.EXIT_CODE
        && log.matchesRetry()
        && !isFatal(job, log)) {
      return result.withVerdict(
          Verdict.RETRYABLE, new FailureReason.LogMatched(result.reason(), Setting.RETRY_ON_LOG));
    }
    return result;
  }

  static boolean isFatal(Job job, LogDiagnosis log) {
    return log.matchesFatal()
        && !(log.matchesRetry()
            && outranks(job.spec().settings(), Setting.RETRY_ON_LOG, Setting.FATAL_ON_LOG));
  }

  static boolean hasLogPatterns(Job job) {
    return job.setting(Setting.RETRY_ON_LOG).isPresent()
        || job.setting(Setting.FATAL_ON_LOG).isPresent();
  }

  private static boolean isRetryable(Settings settings, int exitCode) {
    boolean retry = settings.get(Setting.RETRY_EXIT_CODES).contains(exitCode);
    boolean fatal = settings.get(Setting.FATAL_EXIT_CODES).contains(exitCode);
    if (retry && fatal) {
      return outranks(settings, Setting.RETRY_EXIT_CODES, Setting.FATAL_EXIT_CODES);
    }
    return retry || (!fatal && exitCode >= FIRST_SIGNAL_CODE);
  }

  /** A job's annotation wins over its namespace's default, and that over the cluster's. */
  private static boolean outranks(Settings settings, Setting<?> one, Setting<?> other) {
    return settings.origin(one).compareTo(settings.origin(other)) > 0;
  }
}
