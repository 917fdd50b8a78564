package io.coxswain.api;

import io.coxswain.job.Job;
import io.coxswain.job.Kind;

/** The jobs of one kind in one namespace: what Kubernetes grants the right to list. */
record Scope(Kind kind, String namespace) {
  static Scope of(Job job) {
    return new Scope(job.id().kind(), job.id().namespace());
  }

  /** The same kind in all namespaces. */
  Scope everywhere() {
    return new Scope(kind, "");
  }
}
