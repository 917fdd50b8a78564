package io.coxswain.job;

/** Which pods go when a job ends. */
public enum CleanPodPolicy {
  NONE("None"),
  RUNNING("Running"),
  ALL("All");

  private final String spelling;

  CleanPodPolicy(String spelling) {
    this.spelling = spelling;
  }

  @Override
  public String toString() {
    return spelling;
  }
}
