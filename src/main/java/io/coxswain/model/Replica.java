package io.coxswain.model;

/** A place in a job, which one pod after another may fill. The role is in lower case. */
public record Replica(String role, int index) {

  @Override
  public String toString() {
    return role + "-" + index;
  }
}
