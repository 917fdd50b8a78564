package io.coxswain.simulation;

import java.util.LinkedHashMap;
import java.util.Map;

/** The true story of every job and pod so far, by UID. */
final class GroundTruth {
  final Map<String, JobTruth> jobs = new LinkedHashMap<>();
  final Map<String, PodTruth> pods = new LinkedHashMap<>();

  /** When the operator last could not see or judge all that happened. */
  long blindAt;

  /** Whether the operator must know how a pod ended. One that went unseen has merely vanished. */
  boolean isPlain(PodTruth pod) {
    return !pod.murky && !(pod.gone && blindAt >= pod.createdAt);
  }
}
