package io.coxswain.model;

/**
 * One position in a job, such as {@code worker-1}. Successive pods may fill it.
 *
 * @param role the role's key, which is its name in lower case
 */
public record Replica(String role, int index) {

  @Override
  public String toString() {
    return role + "-" + index;
  }
}
