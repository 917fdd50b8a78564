package io.coxswain.model.observed;

import io.coxswain.model.ChildKind;

/**
 * An object that is labelled with a job's name. Its owner may be that job, an earlier job of the
 * same name, or nobody.
 */
public sealed interface ChildResource permits ObservedPod, DependentResource {

  ChildKind kind();

  String name();

  String uid();

  /** The UID in its controller's owner reference, or empty if it has none. */
  String owner();

  boolean isDeleting();

  /** Whether the object has no controller and is not being deleted, so that a job may adopt it. */
  default boolean isOrphan() {
    return owner().isEmpty() && !isDeleting();
  }
}
