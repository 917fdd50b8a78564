package io.coxswain.local;

/** A failure whose message tells the user all they need, so it is shown without a stack trace. */
public final class LocalModeException extends RuntimeException {
  public LocalModeException(String message) {
    super(message);
  }

  public LocalModeException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Ends a wait that was interrupted, and keeps the thread's flag set. */
  public static LocalModeException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new LocalModeException("interrupted", cause);
  }
}
