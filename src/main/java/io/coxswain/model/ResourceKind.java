package io.coxswain.model;

import java.util.Locale;

/** A Kubernetes resource type. The group is empty for the core API. */
public record ResourceKind(String group, String version, String name, String plural) {

  public static ResourceKind kubeflow(String name) {
    return new ResourceKind("kubeflow.org", "v1", name, name.toLowerCase(Locale.ROOT) + "s");
  }

  public String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  public String singular() {
    return name.toLowerCase(Locale.ROOT);
  }

  /** The name that kubectl, RBAC messages and CRDs use, such as {@code tfjobs.kubeflow.org}. */
  public String resource() {
    return group.isEmpty() ? plural : plural + "." + group;
  }
}
