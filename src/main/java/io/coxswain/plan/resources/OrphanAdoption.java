package io.coxswain.plan.resources;

import io.coxswain.model.Labels;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.reason.PendingReason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Adopts what {@code kubectl delete --cascade=orphan} left of an earlier job of the same name, so
 * that its training goes on.
 */
final class OrphanAdoption {
  private OrphanAdoption() {}

  /** Adopts every orphan that can serve as the pod of a replica that has none. */
  static ChildChanges adoptPods(PlanContext context) {
    List<ChildChanges> adoptions = new ArrayList<>();
    for (ChildResource child : context.observed().children()) {
      if (child instanceof ObservedPod pod
          && pod.isOrphan()
          && context.workload().includes(pod.replica())
          && pod.name().equals(context.job().id().nameOf(pod.replica()))
          && PodPreconditions.needsPod(context, pod.replica())) {
        adoptions.add(adoptOrAwait(context, pod));
      }
    }
    return ChildChanges.concat(adoptions);
  }

  /** Another object has a name that the job needs. It is adopted if it is an orphan. */
  static ChildChanges adoptOrAwait(PlanContext context, ChildResource holder) {
    if (!holder.isOrphan()) {
      return ChildChanges.pending(new PendingReason.NameTaken(holder));
    }
    ChildAction adopt =
        new ChildAction.Adopt(
            holder.kind(),
            holder.name(),
            holder.uid(),
            ChildManifest.ownerReferences(context.job().id()),
            annotationsFor(context, holder));
    return ChildChanges.pending(new PendingReason.Adopting(holder)).and(ChildChanges.of(adopt));
  }

  /**
   * The earlier job numbered its own attempts. If the pod kept a higher number than this job has
   * reached, this job could never retire it.
   */
  private static Map<String, String> annotationsFor(PlanContext context, ChildResource orphan) {
    if (!(orphan instanceof ObservedPod pod)) {
      return Map.of();
    }
    PodIncarnation current = context.attempt().incarnationOf(pod.replica());
    return pod.incarnation().equals(current)
        ? Map.of()
        : Map.of(Labels.INCARNATION, current.toString());
  }
}
