package io.coxswain.job;

/**
 * A reason why a job cannot run.
 *
 * @param field a path such as {@code spec.tfReplicaSpecs.Worker.replicas}
 * @param fault what is wrong, with the value
 */
public record Problem(String field, String fault, String remedy) {

  @Override
  public String toString() {
    return field + ": " + fault + "; " + remedy;
  }
}
