package io.coxswain.model;

import java.util.List;

/**
 * What becomes of the pods when a job ends, from the policy that frees least to the one that frees
 * most.
 */
public enum CleanPodPolicy {
  NONE("None"),
  /** Pods that still run are stopped and kept. It is a default, which manifests cannot name. */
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
