package io.coxswain.simulation;

import java.util.Arrays;

/** Lists what must hold in every history. */
enum Invariant {
  /** A job has at most one outcome, for a true reason, and it never changes. */
  ONE_OUTCOME,
  /** A job is Succeeded only if its work was finished. */
  FINISHED_WORK,
  /** Each failure costs exactly one retry, and a disruption none. */
  EXACT_RETRIES,
  /**
   * A failure is put down to its culprit and judged by its log, whose text stays out of the status.
   */
  RIGHT_CAUSE,
  /** A replica that the status records as done never gets another pod. */
  NO_RERUN,
  /** No pod of a gang's attempt is created while one of an attempt before exists. */
  NO_OVERLAP,
  /** Nothing is deleted early, and nothing of another owner is touched. */
  NO_EARLY_DELETE,
  /** A pod is created only after the roles that it waits for, and its own job's key or claim. */
  PREREQUISITES,
  /** A job's pods all come from the version of its runtime that it first stored. */
  SAME_RUNTIME,
  /** A job's SSH key is never read or replaced, and stands in nothing but its Secret. */
  PRIVATE_KEY,
  /** A TrainJob shows its clients no condition before a suspension or its end. */
  NO_EARLY_CONDITION,
  /** Once faults stop, every job reaches the state that it should, and writes cease. */
  CONVERGES;

  /** Reports an invariant that did not hold. */
  static final class Violation extends AssertionError {
    final Invariant invariant;

    Violation(Invariant invariant, String what) {
      super(invariant + ": " + what);
      this.invariant = invariant;
    }
  }

  void require(boolean holds, String what, Object... subjects) {
    if (!holds) {
      throw new Violation(this, what + ": " + Arrays.toString(subjects));
    }
  }
}
