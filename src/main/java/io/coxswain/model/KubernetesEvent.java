package io.coxswain.model;

/** Something to tell a job's owner, as a Kubernetes Event. */
public record KubernetesEvent(boolean warning, String reason, String message) {

  public static KubernetesEvent normal(String reason, String message) {
    return new KubernetesEvent(false, reason, message);
  }

  public static KubernetesEvent warning(String reason, String message) {
    return new KubernetesEvent(true, reason, message);
  }
}
