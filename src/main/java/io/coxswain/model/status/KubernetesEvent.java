package io.coxswain.model.status;

/** A message for a job's owner, to be sent as a Kubernetes Event of type Normal or Warning. */
public record KubernetesEvent(boolean warning, String reason, String message) {

  public static KubernetesEvent normal(String reason, String message) {
    return new KubernetesEvent(false, reason, message);
  }

  public static KubernetesEvent warning(String reason, String message) {
    return new KubernetesEvent(true, reason, message);
  }
}
