package io.coxswain.kube;

/**
 * Says why the operator cannot start. The message is shown as it is to whoever runs the operator,
 * so it should include the remedy.
 */
public final class StartupException extends RuntimeException {
  public StartupException(String message) {
    super(message);
  }

  public StartupException(String message, Throwable cause) {
    super(message, cause);
  }
}
