package io.coxswain.model.rules;

import io.coxswain.text.IntRanges;
import org.jspecify.annotations.Nullable;

/**
 * What a kind adds to a role's restart policy.
 *
 * @param fatal the exit codes that fail the job
 * @param free the exit codes that count as a disruption
 * @param underNever the verdict for any other failure, if the restart policy is {@code Never}
 */
public record FailureRule(IntRanges fatal, IntRanges free, Verdict underNever) {
  public static final int MAX_EXIT_CODE = 255;
  public static final FailureRule DEFAULT = of(IntRanges.NONE, IntRanges.NONE);

  /** No failure costs a retry, or counts towards any other limit. */
  public static final FailureRule ALWAYS_FREE =
      of(IntRanges.NONE, IntRanges.parse("1-" + MAX_EXIT_CODE, 1, MAX_EXIT_CODE));

  public static FailureRule of(IntRanges fatal, IntRanges free) {
    return new FailureRule(fatal, free, Verdict.PERMANENT);
  }

  public boolean isAlwaysFree() {
    return equals(ALWAYS_FREE);
  }

  /**
   * Whether a pod that fails in this way is replaced at no cost. The code is null if it has none.
   */
  public boolean isFree(@Nullable Integer exitCode) {
    return isAlwaysFree() || (exitCode != null && free.contains(exitCode));
  }

  /** Whether the job depends on the role's replicas ending well. */
  public boolean isRequired() {
    return underNever == Verdict.PERMANENT && !isAlwaysFree();
  }
}
