package io.coxswain.model;

/**
 * A job's kind, namespace and name. Unlike a {@link JobId}, it is the same for a job that is
 * deleted and created again.
 *
 * @param kind the kind's singular name, such as {@code tfjob}
 */
public record JobKey(String kind, String namespace, String name) {

  @Override
  public String toString() {
    return kind + "/" + namespace + "/" + name;
  }

  public static JobKey parse(String text) {
    String[] parts = text.split("/", 3);
    return new JobKey(parts[0], parts[1], parts[2]);
  }
}
