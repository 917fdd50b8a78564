package io.coxswain.simulation;

import java.util.LinkedHashMap;
import java.util.Map;

/** Records what really happened to every job and pod so far, by UID. */
final class GroundTruth {
  final Map<String, JobTruth> jobs = new LinkedHashMap<>();
  final Map<String, PodTruth> pods = new LinkedHashMap<>();

  /** The last time at which something could have happened without the operator observing it. */
  long lastUnobservedAt;

  /**
   * Returns whether the operator must know how a pod ended. If the pod came and went unobserved,
   * the operator knows only that it has vanished.
   */
  boolean isUnambiguous(PodTruth pod) {
    return !pod.ambiguous && !(pod.gone && lastUnobservedAt >= pod.createdAt);
  }
}
