package io.coxswain.model;

/**
 * A reason why a job cannot run.
 *
 * @param field a path such as {@code spec.tfReplicaSpecs.Worker.replicas}
 * @param message what is wrong, including the value
 * @param remedy what the user should do
 */
public record SpecProblem(String field, String message, String remedy) {

  @Override
  public String toString() {
    return field + ": " + message + "; " + remedy;
  }
}
