package io.coxswain.model;

import java.util.List;

/**
 * What happens to a job's pods when it ends. The constants are ordered from the one that frees
 * least to the one that frees most, and callers compare them by that order.
 */
public enum CleanPodPolicy {
  NONE("None"),

  /**
   * Pods that still run are stopped but not deleted. It applies only as a default: a manifest
   * cannot name it.
   */
  STOP("Stop"),
  RUNNING("Running"),
  ALL("All");

  public static final List<CleanPodPolicy> IN_MANIFESTS = List.of(NONE, RUNNING, ALL);

  private final String spelling;

  CleanPodPolicy(String spelling) {
    this.spelling = spelling;
  }

  @Override
  public String toString() {
    return spelling;
  }
}
