package io.coxswain.local;

/** A failure of local mode whose message is complete, so it is shown without a stack trace. */
public final class LocalModeException extends RuntimeException {
  public LocalModeException(String message) {
    super(message);
  }

  public LocalModeException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Wraps an interruption, and sets the thread's interrupt flag again. */
  public static LocalModeException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new LocalModeException("interrupted", cause);
  }
}
