package io.coxswain.model;

import java.util.Locale;

/** The kinds of object that a job owns. */
public enum ChildKind {
  POD("", "v1", "Pod"),
  SERVICE("", "v1", "Service"),
  VOLCANO_GROUP("scheduling.volcano.sh", "v1beta1", "PodGroup"),
  PLUGIN_GROUP("scheduling.x-k8s.io", "v1alpha1", "PodGroup"),
  AUTOSCALER("autoscaling", "v2", "HorizontalPodAutoscaler");

  @SuppressWarnings("ImmutableEnumChecker") // a record of strings
  private final ResourceKind kind;

  ChildKind(String group, String version, String name) {
    kind = new ResourceKind(group, version, name, name.toLowerCase(Locale.ROOT) + "s");
  }

  /** The kind of PodGroup that a gang scheduler reads: Volcano's, or else scheduler-plugins'. */
  public static ChildKind groupOf(String scheduler) {
    return scheduler.equalsIgnoreCase("volcano") ? VOLCANO_GROUP : PLUGIN_GROUP;
  }

  public ResourceKind kind() {
    return kind;
  }
}
