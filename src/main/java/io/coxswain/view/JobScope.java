package io.coxswain.view;

import io.coxswain.model.Job;
import io.coxswain.model.ResourceKind;

/** The jobs of one kind in one namespace, which is the unit in which RBAC grants {@code list}. */
public record JobScope(ResourceKind kind, String namespace) {
  public static JobScope of(Job job) {
    return new JobScope(job.id().kind(), job.id().namespace());
  }

  public JobScope inAllNamespaces() {
    return new JobScope(kind, "");
  }
}
