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
  public static void retireDepartedSuccesses(PlanContext pass) {
    RecoveryStatusBuilder journal = pass.journal();
    for (ObservedPod pod : pass.children().pods()) {
      if (pod.gone() && journal.succeeded().contains(pod.replica()) && !journal.isRetired(pod)) {
        journal.retire(pod.replica());
      }
    }
  }

  public static void deleteRetired(PlanContext pass) {
    boolean hadPeers = LostNodePolicy.notePeers(pass);
    for (ObservedPod pod : pass.children().retiredPods()) {
      // A graceful delete waits for the kubelet, which a lost node no longer has.
      boolean mayWait = pod.deletion() == null || pod.deletion().graceful();
      if (mayWait && LostNodePolicy.mayForce(pass, pod, hadPeers)) {
        pass.act(new ChildAction.Delete(ChildKind.POD, pod.name(), pod.uid(), true));
      } else {
        delete(pass, pod);
      }
    }
  }

  public static void delete(PlanContext pass, ChildResource child) {
    if (!child.isDeleting()) {
      pass.act(ChildAction.Delete.of(child));
    }
  }
}
