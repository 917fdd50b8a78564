package io.coxswain.model.rules;

import io.coxswain.text.IntRanges;
import org.jspecify.annotations.Nullable;

/**
 * The exit codes that override a role's restart policy.
 *
 * @param fatal those that fail the job
 * @param free those that count as a disruption
 */
public record ExitCodeRule(IntRanges fatal, IntRanges free) implements FailureRule {
  @Override
  public Verdict verdictOf(@Nullable Integer exitCode, Verdict byPolicy) {
    if (exitCode != null && fatal.contains(exitCode)) {
      return Verdict.PERMANENT;
    }
    return exitCode != null && free.contains(exitCode) ? Verdict.DISRUPTED : byPolicy;
  }
}
