package io.coxswain.model;

/** Identifies one job. The UID tells it apart from an earlier or later job of the same name. */
public record JobId(ResourceKind kind, String namespace, String name, String uid) {

  public JobKey key() {
    return new JobKey(kind.singular(), namespace, name);
  }

  /** The name of a replica's pod, and of its Service. */
  public String nameOf(Replica replica) {
    return name + "-" + replica;
  }

  @Override
  public String toString() {
    return kind.name() + " " + namespace + "/" + name + " (" + uid + ")";
  }
}
