package io.coxswain.history.store;

import io.coxswain.history.timeline.Period;

/**
 * Asks for the usage of a period.
 *
 * @param label the key of the label to group by, or empty
 */
public record UsageRequest(JobSelection jobs, Period period, GroupBy groupBy, String label) {

  /** What the usage is added up by. */
  public enum GroupBy {
    NAMESPACE,
    /** Lost time goes to the node on which the failure began, and other time to the pod's own. */
    NODE,
    CAUSE,
    LABEL
  }
}
