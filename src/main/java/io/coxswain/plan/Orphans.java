package io.coxswain.plan;

import io.coxswain.job.Child;
import io.coxswain.job.Incarnation;
import io.coxswain.job.JobId;
import io.coxswain.job.Json;
import io.coxswain.job.Labels;
import io.coxswain.job.Pod;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Adopts what {@code kubectl delete --cascade=orphan} left of an earlier job of the same name, so
 * that its training goes on.
 */
final class Orphans {
  private Orphans() {}

  /** Whether an object that bears the job's labels has no controller, and is going to stay. */
  static boolean isOrphan(Child child) {
    return child.owner().isEmpty() && !child.isDeleting();
  }

  /** Adopts an orphan that holds a name which the job needs, and otherwise waits for the name. */
  static void adoptOrAwait(Pass pass, Child holder) {
    JobId job = pass.job().id();
    String subject = holder.kind().kind().name() + " " + holder.name();
    if (!isOrphan(holder)) {
      pass.blockedBy(
          Obstacle.NAME_TAKEN,
          () -> "Waiting for the name of " + subject + ", which is still held for an earlier job");
      return;
    }
    pass.blockedBy(Obstacle.NAME_TAKEN, () -> "Adopting " + subject + ", which has no owner");
    JsonNode owner =
        ChildManifest.of(job, holder.kind(), holder.name(), Json.object())
            .at("/metadata/ownerReferences");
    pass.actOnce(
        new Action.Adopt(
            holder.kind(), holder.name(), holder.uid(), owner, annotationsFor(pass, holder)));
  }

  /**
   * The earlier job counted its own attempts, and by those numbers this one could never retire the
   * pod.
   */
  private static Map<String, String> annotationsFor(Pass pass, Child orphan) {
    if (!(orphan instanceof Pod pod)) {
      return Map.of();
    }
    Incarnation present = pass.journal().incarnationOf(pod.replica());
    return pod.incarnation().equals(present)
        ? Map.of()
        : Map.of(Labels.INCARNATION, present.toString());
  }
}
