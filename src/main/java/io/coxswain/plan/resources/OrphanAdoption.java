package io.coxswain.plan.resources;

import io.coxswain.model.JobId;
import io.coxswain.model.Labels;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.reason.Obstacle;
import io.coxswain.text.Json;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Adopts what {@code kubectl delete --cascade=orphan} left of an earlier job of the same name, so
 * that its training goes on.
 */
public final class OrphanAdoption {
  private OrphanAdoption() {}

  /** Whether an object that bears the job's labels has no controller, and is going to stay. */
  public static boolean isOrphan(ChildResource child) {
    return child.owner().isEmpty() && !child.isDeleting();
  }

  /** Adopts an orphan that holds a name which the job needs, and otherwise waits for the name. */
  static void adoptOrAwait(PlanContext context, ChildResource holder) {
    JobId job = context.job().id();
    String subject = holder.kind().kind().name() + " " + holder.name();
    if (!isOrphan(holder)) {
      context.blockedBy(
          Obstacle.NAME_TAKEN,
          () -> "Waiting for the name of " + subject + ", which is still held for an earlier job");
      return;
    }
    context.blockedBy(Obstacle.NAME_TAKEN, () -> "Adopting " + subject + ", which has no owner");
    JsonNode owner =
        ChildManifest.of(job, holder.kind(), holder.name(), Json.object())
            .at("/metadata/ownerReferences");
    context.actOnce(
        new ChildAction.Adopt(
            holder.kind(), holder.name(), holder.uid(), owner, annotationsFor(context, holder)));
  }

  /**
   * The earlier job counted its own attempts, and by those numbers this one could never retire the
   * pod.
   */
  private static Map<String, String> annotationsFor(PlanContext context, ChildResource orphan) {
    if (!(orphan instanceof ObservedPod pod)) {
      return Map.of();
    }
    PodIncarnation present = context.journal().incarnationOf(pod.replica());
    return pod.incarnation().equals(present)
        ? Map.of()
        : Map.of(Labels.INCARNATION, present.toString());
  }
}
