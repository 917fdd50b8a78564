package io.coxswain.plan.resources;

import io.coxswain.model.ChildKind;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.failure.LostNodePolicy;

/** Deletes the pods that the status says the job is done with. */
public final class PodDeletion {
  private PodDeletion() {}

  /** Once a pod that succeeded has gone, its name is free for a create that lands late. */
  public static void retireDepartedSuccesses(PlanContext context) {
    RecoveryStatusBuilder journal = context.journal();
    for (ObservedPod pod : context.children().pods()) {
      if (pod.gone() && journal.succeeded().contains(pod.replica()) && !journal.isRetired(pod)) {
        journal.retire(pod.replica());
      }
    }
  }

  public static void deleteRetired(PlanContext context) {
    boolean hadPeers = LostNodePolicy.notePeers(context);
    for (ObservedPod pod : context.children().retiredPods()) {
      // A graceful delete waits for the kubelet, which a lost node no longer has.
      boolean mayWait = pod.deletion() == null || pod.deletion().graceful();
      if (mayWait && LostNodePolicy.mayForce(context, pod, hadPeers)) {
        context.act(new ChildAction.Delete(ChildKind.POD, pod.name(), pod.uid(), true));
      } else {
        delete(context, pod);
      }
    }
  }

  public static void delete(PlanContext context, ChildResource child) {
    if (!child.isDeleting()) {
      context.act(ChildAction.Delete.of(child));
    }
  }
}
