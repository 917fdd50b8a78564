package io.coxswain.model.observed;

import io.coxswain.model.ResourceKind;

/**
 * An object that a job refers to, such as a template that several jobs share.
 *
 * @param namespace empty for a cluster-scoped kind
 */
public record ObjectReference(ResourceKind kind, String namespace, String name) {

  @Override
  public String toString() {
    return kind.name() + " " + name;
  }
}
