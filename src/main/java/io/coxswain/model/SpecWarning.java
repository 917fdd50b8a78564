package io.coxswain.model;

/**
 * A mistake in a manifest that does not stop the job.
 *
 * @param annotation the key of the job's annotation that is at fault, or empty if none is
 * @param reason the reason of the Kubernetes Event that reports it
 */
public record SpecWarning(String annotation, String reason, String message) {

  public SpecWarning(String reason, String message) {
    this("", reason, message);
  }
}
