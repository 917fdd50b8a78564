package io.coxswain.model;

/**
 * A reason why a job cannot run.
 *
 * @param field a path such as {@code spec.tfReplicaSpecs.Worker.replicas}
 * @param fault what is wrong, with the value
 */
public record SpecProblem(String field, String fault, String remedy) {

  @Override
  public String toString() {
    return field + ": " + fault + "; " + remedy;
  }
}
