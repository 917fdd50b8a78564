package io.coxswain.history.timeline;

import java.util.Locale;

/** What a pod's time on its node was spent on. The names are public and stored. */
public enum Phase {
  /** Before the job first trains, and again after a suspension. */
  STARTING,
  TRAINING,
  /** From the last sign of life until the hang was noticed. */
  STALLED,
  /** From a failure or a disruption until training resumes or the job ends. */
  RECOVERING;

  public String text() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Phase parse(String text) {
    return valueOf(text.toUpperCase(Locale.ROOT));
  }
}
