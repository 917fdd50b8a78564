package io.coxswain.model;

import java.util.List;

/** What follows when a role's pod fails. */
public enum RestartPolicy {
  ALWAYS("Always"),
  ON_FAILURE("OnFailure"),
  NEVER("Never"),
  EXIT_CODE("ExitCode"),
  /** A new pod after any failure. Kinds choose this one; manifests cannot. */
  REPLACE("Replace");

  public static final List<RestartPolicy> IN_MANIFESTS =
      List.of(ALWAYS, ON_FAILURE, NEVER, EXIT_CODE);

  private final String spelling;

  RestartPolicy(String spelling) {
    this.spelling = spelling;
  }

  /** The part of this policy that a kubelet carries out. */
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
