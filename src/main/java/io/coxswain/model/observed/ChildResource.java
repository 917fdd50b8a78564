package io.coxswain.model.observed;

import io.coxswain.model.ChildKind;

/** An object that bears a job's name. It may belong to an earlier job of that name, or to none. */
public sealed interface ChildResource permits ObservedPod, DependentResource {

  ChildKind kind();

  String name();

  String uid();

  /** The UID of its controller, or nothing. */
  String owner();

  boolean isDeleting();
}
