package io.coxswain.model.rules;

/** What the end of a replica's pod means for its job. */
public enum Verdict {
  SUCCEEDED,
  /** The job is not at fault, so the pod is replaced at no cost. */
  DISRUPTED,
  /** The pod is replaced at the cost of one retry. */
  RETRYABLE,
  /** The job fails. */
  PERMANENT,
  /** The pod is not replaced, and the job goes on without it. */
  TOLERATED
}
