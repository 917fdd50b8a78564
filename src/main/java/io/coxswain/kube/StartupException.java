package io.coxswain.kube;

/** A reason why the operator cannot start, worded for whoever runs it, with the remedy. */
public final class StartupException extends RuntimeException {
  public StartupException(String message) {
    super(message);
  }

  public StartupException(String message, Throwable cause) {
    super(message, cause);
  }
}
