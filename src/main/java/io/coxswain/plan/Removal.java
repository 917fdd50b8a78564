package io.coxswain.plan;

import io.coxswain.job.Child;
import io.coxswain.job.ChildKind;
import io.coxswain.job.Pod;

/** Deletes the pods that the status says the job is done with. */
final class Removal {
  private Removal() {}

  /** Once a pod that succeeded has gone, its name is free for a create that lands late. */
  static void retireDepartedSuccesses(Pass pass) {
    Journal journal = pass.journal();
    for (Pod pod : pass.children().pods()) {
      if (pod.gone() && journal.succeeded().contains(pod.replica()) && !journal.isRetired(pod)) {
        journal.retire(pod.replica());
      }
    }
  }

  static void deleteRetired(Pass pass) {
    boolean hadPeers = LostNodes.notePeers(pass);
    for (Pod pod : pass.children().retiredPods()) {
      // A graceful delete waits for the kubelet, which a lost node no longer has.
      boolean mayWait = pod.deletion() == null || pod.deletion().graceful();
      if (mayWait && LostNodes.mayForce(pass, pod, hadPeers)) {
        pass.act(new Action.Delete(ChildKind.POD, pod.name(), pod.uid(), true));
      } else {
        delete(pass, pod);
      }
    }
  }

  static void delete(Pass pass, Child child) {
    if (!child.isDeleting()) {
      pass.act(Action.Delete.of(child));
    }
  }
}
