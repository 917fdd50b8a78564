package io.coxswain.model;

import java.util.Locale;

/** The kinds of object that a job owns. */
public enum ChildKind {
  POD("", "v1", "Pod"),
  SERVICE("", "v1", "Service"),
  VOLCANO_GROUP("scheduling.volcano.sh", "v1beta1", "PodGroup"),
  PLUGIN_GROUP("scheduling.x-k8s.io", "v1alpha1", "PodGroup"),
  AUTOSCALER("autoscaling", "v2", "HorizontalPodAutoscaler"),
  CONFIG_MAP("", "v1", "ConfigMap"),
  /** A Secret that is given a new key pair as it is created. */
  SSH_KEY("", "v1", "Secret"),
  CLAIM("", "v1", "PersistentVolumeClaim");

  @SuppressWarnings("ImmutableEnumChecker") // a record of strings
  private final ResourceKind kind;

  ChildKind(String group, String version, String name) {
    kind = new ResourceKind(group, version, name, name.toLowerCase(Locale.ROOT) + "s");
  }

  /** The kind of PodGroup that a gang scheduler reads: Volcano's, or else scheduler-plugins'. */
  public static ChildKind groupOf(String scheduler) {
    return scheduler.equalsIgnoreCase("volcano") ? VOLCANO_GROUP : PLUGIN_GROUP;
  }

  /**
   * Whether objects of this kind are created once and last as long as their job. The operator
   * neither watches nor changes them. It only makes sure that they exist before it creates pods.
   */
  public boolean isCreatedOnce() {
    return this == SSH_KEY || this == CLAIM;
  }

  /** Whether a job's pods need this kind of object to exist before they do. */
  public boolean precedesPods() {
    return this != POD && this != AUTOSCALER;
  }

  public ResourceKind kind() {
    return kind;
  }
}
