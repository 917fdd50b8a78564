package io.coxswain.model;

/**
 * A reason why a job cannot run.
 *
 * @param field a path such as {@code spec.tfReplicaSpecs.Worker.replicas}
 * @param fault what is wrong, with the value
 */
public record SpecProblem(String field, String message, String remedy) {

  @Override
  public String toString() {
    return field + ": " + message + "; " + remedy;
  }
}
