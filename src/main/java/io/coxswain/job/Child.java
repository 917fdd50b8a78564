package io.coxswain.job;

/** An object that bears a job's name. It may belong to an earlier job of that name, or to none. */
public sealed interface Child permits Pod, Accessory {

  ChildKind kind();

  String name();

  String uid();

  /** The UID of its controller, or nothing. */
  String owner();

  boolean isDeleting();
}
