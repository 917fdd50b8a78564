package io.coxswain.model;

import java.util.List;

/** What happens when a pod of a role fails. */
public enum RestartPolicy {
  ALWAYS("Always"),
  ON_FAILURE("OnFailure"),
  NEVER("Never"),
  EXIT_CODE("ExitCode"),

  /** Replaces the pod after any failure. A kind can choose this policy, but a manifest cannot. */
  REPLACE("Replace");

  public static final List<RestartPolicy> IN_MANIFESTS =
      List.of(ALWAYS, ON_FAILURE, NEVER, EXIT_CODE);

  private final String spelling;

  RestartPolicy(String spelling) {
    this.spelling = spelling;
  }

  /** The {@code restartPolicy} to put in the pod. The operator carries out the rest. */
  public RestartPolicy forKubelet() {
    return this == ALWAYS || this == ON_FAILURE ? this : NEVER;
  }

  /** Whether a kubelet under this policy starts a container again after this exit code. */
  public boolean restartsInPlaceAfter(int code) {
    return this == ALWAYS || (this == ON_FAILURE && code != 0);
  }

  @Override
  public String toString() {
    return spelling;
  }
}
