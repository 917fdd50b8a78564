package io.coxswain.view;

import io.coxswain.model.Job;
import io.coxswain.model.ResourceKind;

/** The jobs of one kind in one namespace: what Kubernetes grants the right to list. */
public record JobScope(ResourceKind kind, String namespace) {
  public static JobScope of(Job job) {
    return new JobScope(job.id().kind(), job.id().namespace());
  }

  /** The same kind in all namespaces. */
  public JobScope everywhere() {
    return new JobScope(kind, "");
  }
}
