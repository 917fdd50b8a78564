package io.coxswain.plan.reason;

import io.coxswain.model.observed.ObservedPod;

/**
 * A pod's name and its node, as the subject of a sentence.
 *
 * @param node empty if the pod had none, or if it is not known
 */
public record PodLocation(String name, String node) {

  public static PodLocation of(ObservedPod pod) {
    return new PodLocation(pod.name(), pod.node());
  }

  @Override
  public String toString() {
    return "Pod " + name + (node.isEmpty() ? "" : " on node " + node);
  }
}
